#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace sav {

inline constexpr std::string_view kReplacementCharacter = "\uFFFD";

/// As read_text(), but bytes that are no character become kReplacementCharacter instead of an Error.
std::string read_text_with_replacements(const std::filesystem::path& path);

}  // namespace sav
