#pragma once

#include <algorithm>
#include <optional>
#include <string>
#include <vector>

#include "sav/shoot.h"

namespace sav {

/// Where a recording lies on a common clock: time there = offset + rate * its own time.
struct Place {
  Time offset{};
  double rate = 1;
  std::string basis;  ///< How it was found, for the report.

  [[nodiscard]] Time at(Time own) const { return offset + from_seconds(to_seconds(own) * rate); }
};

/// What a device recorded without a break: one file, or the chapters that it was split into.
struct DeviceRecording {
  std::vector<Clip> files;   ///< On the recording's own clock, end to end from zero.
  int chapters_missing = 0;  ///< Between the recording before and this one.
  std::string label;         ///< What --offset takes to place it.
  std::optional<Place> place;

  [[nodiscard]] const MediaInfo& first() const { return files.front().media; }
  [[nodiscard]] Time length() const { return files.back().span().end; }
  [[nodiscard]] bool has_sound() const {
    return std::ranges::any_of(files, [](const Clip& file) { return file.media.audio.has_value(); });
  }
};

/// A camera or a sound recorder.
struct Device {
  std::string name;
  std::filesystem::path source;  ///< The file or folder that was given.
  bool is_camera = true;
  bool is_soundtrack = false;  ///< It was given as Sources::audio, as a camera can be too.
  std::optional<View> view;
  std::optional<int> channel;               ///< The one that is listened to, from 0; if absent, all are.
  std::vector<DeviceRecording> recordings;  ///< In the order of their names.
};

/// A recording, with the device that made it.
struct Member {
  Device* device = nullptr;
  DeviceRecording* recording = nullptr;
};

}  // namespace sav
