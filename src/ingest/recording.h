#pragma once

#include <optional>
#include <string>
#include <vector>

#include "ingest/ingest_cache.h"
#include "ingest/track_levels.h"
#include "media/sound_mixer.h"
#include "sav/shoot.h"

namespace sav {

/// Where a recording lies on a common clock: time there = offset + rate * its own time + the steps until then.
struct Place {
  /// From `time` on the recording's own clock, it lies `size` later. A positive one means that the device lost time.
  struct Step {
    Time time{}, size{};
  };

  Time offset{};
  double rate = 1;
  std::string basis;        ///< How it was found, for the report.
  std::vector<Step> steps;  ///< In order.
  /// How much of its head repeats the end of the recording before; nothing unless it follows on from that.
  std::optional<Time> repeated;

  [[nodiscard]] Time at(Time own) const;
  /// Moves it to a clock whose time is `shift` + `scale` * that of the present one.
  void convert(Time shift, double scale);
};

/// What a device recorded without a break: one file, or the chapters that it was split into.
struct DeviceRecording {
  std::vector<Clip> files;  ///< On the recording's own clock, end to end from zero.
  /// Where a recorder writes a file for each input: those of the inputs after the first.
  std::vector<std::vector<Clip>> other_inputs;
  int chapters_missing = 0;         ///< Between the recording before and this one.
  std::optional<Time> created;      ///< By the device's clock.
  std::string label;                ///< What --offset takes to place it.
  std::vector<TrackLevels> tracks;  ///< Those that have sound, the likeliest voice first.
  std::vector<TrackLevels> chosen;  ///< Those that Sources::audio_channel asks for, if it does.
  std::optional<Place> place;

  [[nodiscard]] const MediaInfo& first() const { return files.front().media; }
  [[nodiscard]] Time length() const { return files.back().span().end; }
  /// On the common clock.
  [[nodiscard]] TimeSpan span() const { return {place->offset, place->at(length())}; }
  [[nodiscard]] int inputs() const { return 1 + static_cast<int>(other_inputs.size()); }
  [[nodiscard]] const std::vector<Clip>& input(int index) const { return index == 0 ? files : other_inputs[index - 1]; }
  [[nodiscard]] bool has_sound() const;
  /// The files that have a track, on the recording's clock, with any sound before the first frame or after the last.
  [[nodiscard]] std::vector<Clip> sound_of(int input_index, SoundTrack track) const;
};

/// A camera or a sound recorder.
struct Device {
  std::string name;
  std::filesystem::path source;  ///< The file or folder that was given.
  bool is_camera = true;
  bool is_soundtrack = false;  ///< It was given as Sources::audio, as a camera can be too.
  std::optional<View> view;
  std::vector<DeviceRecording> recordings;  ///< In the order of their names.
};

/// A recording, with the device that made it.
struct Member {
  Device* device = nullptr;
  DeviceRecording* recording = nullptr;
};

/// In the order in which they are preferred as the reference: wide cameras, cameras without a role, close-ups,
/// recorders.
std::vector<Member> members_of(std::vector<Device>& devices);

/// `clip` cut down, or drawn out, to `span` of the clock that it is placed on.
Clip with_span(Clip clip, TimeSpan span);

/// A recording's files on the common clock, split where its clock steps and without what they repeat.
std::vector<Clip> placed(const std::vector<Clip>& files, const Place& place);

/// Names what DeviceRecording::sound_of() gave by the content of its files.
std::string subject_of(const std::vector<Clip>& files, const IngestCache& cache);

/// Reads what DeviceRecording::sound_of() gave.
SoundMixer open_sound(const std::vector<Clip>& files, AudioInfo format);

}  // namespace sav
