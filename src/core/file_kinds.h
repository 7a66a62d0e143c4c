#pragma once

#include <algorithm>
#include <array>
#include <string_view>

#include "core/files.h"

namespace sav {

/// Beside a review page, with the small videos that it plays.
inline constexpr const char* kProxyFolder = "sav-proxies";

inline constexpr auto kVideoExtensions =
    std::to_array<std::string_view>({".3gp", ".avi", ".flv", ".m2ts", ".m4v", ".mkv", ".mov", ".mp4", ".mpeg", ".mpg",
                                     ".mts", ".mxf", ".ogv", ".ts", ".webm", ".wmv"});

inline constexpr auto kSoundExtensions =
    std::to_array<std::string_view>({".aac", ".ac3", ".aif", ".aiff", ".bwf", ".caf", ".flac", ".m4a", ".mp3", ".ogg",
                                     ".opus", ".rf64", ".w64", ".wav"});

/// The likeliest to be narration first.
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
