// Final Cut exports a .fcpxmld, which looks like a file on a Mac and is a folder.
#pragma once

#include <filesystem>

namespace sav {

bool is_fcpxml_bundle(const std::filesystem::path& path);

/// The file that holds a timeline: `path` itself, unless that is a bundle. Throws an Error if a bundle lacks it.
std::filesystem::path timeline_file(const std::filesystem::path& path);

}  // namespace sav
