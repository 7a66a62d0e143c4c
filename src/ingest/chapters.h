#pragma once

#include <optional>
#include <vector>

#include "ingest/recording.h"

namespace sav {

struct GoProName {
  int recording = 0;
  int chapter = 1;  ///< From 1.
};

/// Reads GX020042 and GH020042, and the older GOPR0042 and GP010042.
std::optional<GoProName> parse_gopro_name(const std::filesystem::path& file);

/// Joins one device's files, which come in the order of their names: GoPro chapters by name, and a recorder's split
/// files by their time references. Warns of missing chapters.
std::vector<DeviceRecording> join_chapters(std::vector<MediaInfo> files);

}  // namespace sav
