#pragma once

#include <filesystem>
#include <optional>

#include "sav/media_info.h"

namespace sav {

/// The small copy that a GoPro, a DJI or a Sony camera writes with a recording, going by its name. Empty if there is
/// none.
std::filesystem::path card_proxy_path(const std::filesystem::path& recording);

/// That copy, if it can stand in for the recording: it is smaller and whole, has the same shape and length, and begins
/// with the same picture.
std::optional<MediaInfo> find_card_proxy(const MediaInfo& recording);

}  // namespace sav
