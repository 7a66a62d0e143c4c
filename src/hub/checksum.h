#pragma once

#include <filesystem>
#include <string_view>

namespace sav {

/// Commits and checksums become parts of paths, so these checks accept only lower-case hex digits.
bool is_sha1(std::string_view text);
bool is_sha256(std::string_view text);

/// Whether `file` is what the hub calls `checksum`: the SHA-256 of a large file, or git's SHA-1 of a small one.
bool has_checksum(const std::filesystem::path& file, std::string_view checksum);

}  // namespace sav
