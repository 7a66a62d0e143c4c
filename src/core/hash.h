#pragma once

// The hash behind every cache key and checksum.

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>

namespace sav {

/// XXH3's 128 bits, as 32 hex digits.
std::string hash_bytes(std::string_view bytes);

/// XXH3's 64 bits.
uint64_t hash_to_integer(std::string_view bytes);

/// As hash_bytes(), of a whole file.
std::string hash_file(const std::filesystem::path& path);

}  // namespace sav
