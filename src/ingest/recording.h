#pragma once

#include <algorithm>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "core/cache.h"
#include "ingest/sound/track_levels.h"
#include "media/sound/sound_mixer.h"
#include "sav/shoot.h"

namespace sav {

/// Where a recording lies on a common clock: time there = offset + rate * its own time + the steps until then.
struct Alignment {
  /// From `time` on the recording's own clock, it lies `size` later. A positive one means that the device lost time.
  struct Step {
    Time time{}, size{};
  };

  Time offset{};
  double rate = 1;
  std::string explanation;  ///< How it was found, for the log.
  std::vector<Step> steps;  ///< In order.
  /// How much of its head repeats the end of the recording before; nothing unless it continues that one.
  std::optional<Time> repeated;

  [[nodiscard]] Time at(Time own) const;
  /// Moves it to a clock whose time is `shift` + `scale` * that of the present one.
  void convert(Time shift, double scale);
};

/// What a device recorded without a break: one file, or the chapters that it was split into.
struct Recording {
  std::vector<Clip> files;  ///< On the recording's own clock, end to end from zero.
  /// Where a recorder writes a file for each input: those of the inputs after the first.
  std::vector<std::vector<Clip>> other_inputs;
  int chapters_missing = 0;                   ///< Between the recording before and this one.
  std::optional<Time> created;                ///< By the device's clock.
  std::string label;                          ///< What --offset takes to place it.
  std::vector<TrackLevels> tracks;            ///< Those that have sound, the likeliest voice first.
  std::vector<TrackLevels> requested_tracks;  ///< By Sources::audio_channel.
  std::vector<TrackLevels> channels;   ///< All, counted on through streams and inputs. Only if there are speakers.
  std::optional<Alignment> alignment;  ///< Nothing before sync, and for a recording that is left out.
  std::map<std::filesystem::path, std::string> file_keys;  ///< What file_key() has found so far.

  [[nodiscard]] const MediaInfo& first() const { return files.front().media; }
  [[nodiscard]] Time length() const { return files.back().span().end; }
  /// On the common clock.
  [[nodiscard]] TimeSpan span() const { return {alignment->offset, alignment->at(length())}; }
  [[nodiscard]] int inputs() const { return 1 + static_cast<int>(other_inputs.size()); }
  [[nodiscard]] const std::vector<Clip>& input(int index) const { return index == 0 ? files : other_inputs[index - 1]; }
  [[nodiscard]] bool has_sound() const;
  /// The files that have a track, on the recording's clock, with any sound before the first frame or after the last.
  [[nodiscard]] std::vector<Clip> sound_of(int input_index, SoundTrack track) const;
  /// Cache::key_of() for one of its files. It asks once, since a file that was just copied is hashed at every call.
  const std::string& file_key(const std::filesystem::path& file, const Cache& cache);
  /// A cache key for clips from sound_of(), made from their files' content.
  std::string sound_id(const std::vector<Clip>& clips, const Cache& cache);
};

/// A camera or a sound recorder.
struct Device {
  std::string name;
  std::filesystem::path source;  ///< The file or folder that was given.
  bool is_camera = true;
  bool is_given_as_audio = false;     ///< It was given as Sources::audio, as a camera can be too.
  std::optional<View> role;           ///< Only if the user gave it.
  std::vector<Recording> recordings;  ///< In the order of their names.
};

/// The device's synced recordings, the earliest first. `device` may be const.
template <class AnyDevice>
auto synced_recordings(AnyDevice& device) {
  std::vector<decltype(device.recordings.data())> recordings;
  for (auto& recording : device.recordings) {
    if (recording.alignment) recordings.push_back(&recording);
  }
  std::ranges::stable_sort(recordings, {}, [](const Recording* recording) { return recording->alignment->offset; });
  return recordings;
}

/// A recording, with the device that made it.
struct RecordingRef {
  Device* device = nullptr;
  Recording* recording = nullptr;
};

/// Every recording of every device, in the order in which they are preferred as the reference: wide cameras, cameras
/// without a role, close-ups, recorders.
std::vector<RecordingRef> all_recordings(std::vector<Device>& devices);

/// `clip` cut down, or extended, to `span` of the clock that it is placed on.
Clip with_span(Clip clip, TimeSpan span);

/// A recording's files on the common clock, split where its clock steps and without what they repeat.
std::vector<Clip> place_clips(const std::vector<Clip>& files, const Alignment& alignment);

/// Reads what Recording::sound_of() gave.
SoundMixer open_sound(const std::vector<Clip>& files, AudioInfo format);

}  // namespace sav
