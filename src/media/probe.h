#pragma once

#include <filesystem>

#include "sav/media_info.h"

namespace sav {

/// Describes a video, a sound file or a still, which counts as a video of one frame.
/// Throws an Error for a file that is missing, empty, not media, or visibly truncated.
MediaInfo probe(const std::filesystem::path& path);

}  // namespace sav
