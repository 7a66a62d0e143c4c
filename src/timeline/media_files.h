#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "sav/export.h"
#include "sav/shoot.h"

namespace sav {

// How a timeline refers to the shoot's files.

/// Each file once: the cameras' in order, then those that are heard, then the recorders' others.
std::vector<const MediaInfo*> files_of(const Shoot& shoot);

/// How many pixels wide the picture is stored, if it is upright; otherwise as displayed.
int stored_width(const VideoInfo& video);

/// Reads "FROM=TO", or throws an Error.
PathMap parse_path_map(std::string_view text);

/// Where the editing machine finds `file`, with forward slashes: "/Volumes/a.mov", "D:/a.mov" or "//server/a.mov".
/// The map with the longest `from` applies.
std::string mapped_path(const std::filesystem::path& file, const std::vector<PathMap>& maps);

void warn_of_unused_maps(const Shoot& shoot, const std::vector<PathMap>& maps);

/// In WSL the editing program runs in Windows. This adds a map to there for each folder that `maps` leave alone.
std::vector<PathMap> with_windows_maps(const Shoot& shoot, std::vector<PathMap> maps);

enum class UrlStyle {
  kStandard,  ///< file:///D:/a%20b.mov
  kPremiere,  ///< file://localhost/D%3A/a%20b.mov
};

/// The URL of a mapped_path().
std::string file_url(std::string_view path, UrlStyle style = UrlStyle::kStandard);

/// Decodes a file URL. A plain path stays as it is.
std::string path_of_url(std::string_view url);

}  // namespace sav
