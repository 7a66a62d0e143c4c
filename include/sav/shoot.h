#pragma once

#include <optional>
#include <string>
#include <vector>

#include "sav/media_info.h"
#include "sav/time.h"
#include "sav/view.h"

namespace sav {

/// One file placed on the shoot's clock: shoot time = offset + clock_rate * file time.
struct Clip {
  MediaInfo media;
  Time offset{};
  double clock_rate = 1.0;  ///< Above 1 for a device whose clock runs slow.

  [[nodiscard]] Time to_shoot(Time file_time) const {
    return offset + from_seconds(to_seconds(file_time) * clock_rate);
  }
  [[nodiscard]] Time to_file(Time shoot_time) const {
    return from_seconds(to_seconds(shoot_time - offset) / clock_rate);
  }
  [[nodiscard]] TimeSpan span() const { return {offset, to_shoot(media.duration)}; }
  bool operator==(const Clip&) const = default;
};

struct Camera {
  std::string name;  ///< Unique in its shoot.
  View view = View::kExo;
  std::vector<Clip> clips;  ///< In order of time, without overlap; gaps are allowed.
  bool operator==(const Camera&) const = default;
};

struct Shoot {
  std::vector<Camera> cameras;
  std::vector<Clip> sound;           ///< The files of the one device that is heard under every shot; empty for silence.
  std::optional<int> sound_channel;  ///< The one channel of those files that is heard, from 0; if absent, all are.
  bool operator==(const Shoot&) const = default;
};

}  // namespace sav
