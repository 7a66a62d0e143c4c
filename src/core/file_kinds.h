#pragma once

#include <algorithm>
#include <array>
#include <string_view>

#include "core/files.h"

namespace sav {

/// Beside a review page, with the small videos that it plays.
inline constexpr const char* kProxyFolder = "sav-proxies";

inline constexpr auto kVideoExtensions =
    std::to_array<std::string_view>({".360", ".3g2",  ".3gp", ".asf", ".avi", ".dif", ".dv",   ".f4v",  ".flv", ".insv",
                                     ".m2t", ".m2ts", ".m4v", ".mkv", ".mod", ".mov", ".mp4",  ".mpeg", ".mpg", ".mts",
                                     ".mxf", ".ogv",  ".qt",  ".tod", ".ts",  ".vob", ".webm", ".wmv"});

inline constexpr auto kSoundExtensions = std::to_array<std::string_view>(
    {".aac", ".ac3", ".aif", ".aifc", ".aiff", ".bwf",  ".caf",  ".eac3", ".flac", ".m4a",
     ".mka", ".mp2", ".mp3", ".oga",  ".ogg",  ".opus", ".rf64", ".w64",  ".wav",  ".wma"});

/// In order of preference, for when several files could be the narration.
inline constexpr auto kNarrationExtensions =
    std::to_array<std::string_view>({".srt", ".vtt", ".json", ".tsv", ".csv", ".json3", ".srv3", ".ttml", ".dfxp",
                                     ".itt", ".sbv", ".ass", ".ssa", ".srv2", ".srv1", ".lrc", ".aud", ".txt"});

/// macOS leaves a ._NAME.mp4 beside each video on a card.
inline bool is_hidden(const fs::path& file) { return file.filename().string().starts_with('.'); }

inline bool is_video_file(const fs::path& file) {
  return !is_hidden(file) && std::ranges::count(kVideoExtensions, extension_of(file)) > 0;
}

inline bool is_sound_file(const fs::path& file) {
  return !is_hidden(file) && std::ranges::count(kSoundExtensions, extension_of(file)) > 0;
}

/// By its name alone; holds_narration() also looks inside.
inline bool is_narration_file(const fs::path& file) {
  return !is_hidden(file) && std::ranges::count(kNarrationExtensions, extension_of(file)) > 0;
}

}  // namespace sav
