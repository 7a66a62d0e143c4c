#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace sav {

/// XXH3's 128 bits, as 32 hex digits.
std::string hash_bytes(std::string_view bytes);

/// The hash of a whole file. It is remembered in `memo_folder` until the file is next written to, so that hours of
/// footage are read for this only once.
std::string hash_file(const std::filesystem::path& path, const std::filesystem::path& memo_folder);

}  // namespace sav
