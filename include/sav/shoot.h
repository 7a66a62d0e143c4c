#pragma once

#include <optional>
#include <string>
#include <vector>

#include "sav/media_info.h"
#include "sav/time.h"
#include "sav/view.h"

namespace sav {

/// One file, or a part of it, placed on the shoot's clock: shoot time = offset + clock_rate * file time.
struct Clip {
  MediaInfo media;
  Time offset{};
  double clock_rate = 1.0;  ///< Above 1 for a device whose clock runs slow.
  /// What is used, on the file's clock; if absent, zero to its duration. Beyond the picture, the nearest frame is held.
  std::optional<TimeSpan> part;
  SoundTrack track;    ///< In Shoot::sound: what is heard of the file.
  double gain_db = 0;  ///< In Shoot::sound.

  [[nodiscard]] Time to_shoot(Time file_time) const {
    return offset + from_seconds(to_seconds(file_time) * clock_rate);
  }
  [[nodiscard]] Time to_file(Time shoot_time) const {
    return from_seconds(to_seconds(shoot_time - offset) / clock_rate);
  }
  /// On the file's clock.
  [[nodiscard]] TimeSpan used() const { return part.value_or(TimeSpan{{}, media.duration}); }
  [[nodiscard]] TimeSpan span() const { return {to_shoot(used().begin), to_shoot(used().end)}; }
  bool operator==(const Clip&) const = default;
};

struct Camera {
  std::string name;  ///< Unique in its shoot.
  View view = View::kExo;
  std::vector<Clip> clips;  ///< In order of time, without overlap; gaps are allowed.
  int rotation = 0;         ///< A clockwise turn of 0, 90, 180 or 270 degrees, on top of any that its files state.
  bool operator==(const Camera&) const = default;
};

/// A device without pictures, or one input of a recorder that writes a file for each.
struct Recorder {
  std::string name;
  std::vector<Clip> clips;  ///< As a camera's.
  bool operator==(const Recorder&) const = default;
};

/// Every stream and channel of every camera and recorder is a sound track. `sound` says which are heard, and when.
struct Shoot {
  std::vector<Camera> cameras;
  /// What is heard under the shots, in order of their starts; empty for silence. Clips that overlap are mixed.
  std::vector<Clip> sound;
  std::optional<int> sound_channel;  ///< The one channel that is heard of the clips that name none, from 0.
  std::vector<Recorder> recorders;

  /// What is heard of one of `sound`.
  [[nodiscard]] SoundTrack heard_of(const Clip& clip) const {
    return {clip.track.stream, clip.track.channel ? clip.track.channel : sound_channel};
  }
  bool operator==(const Shoot&) const = default;
};

}  // namespace sav
