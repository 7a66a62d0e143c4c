#pragma once

// JSON files of several gigabytes, read one member at a time.

#include <cstdint>
#include <filesystem>
#include <functional>
#include <string>

#include <nlohmann/json_fwd.hpp>

#include "sav/time.h"

namespace sav {

using ByteSpan = Interval<int64_t>;

/// Calls `visit` with the key and the place of each value of the file's outermost object or array, or of the one that
/// is its member `within`. Keys are as written, and empty in an array. Only brackets and quotes are checked.
void scan_json_members(const std::filesystem::path& file, const std::string& within,
                       const std::function<void(const std::string& key, ByteSpan)>& visit);

/// Python's bare NaN and Infinity read as null.
nlohmann::json read_json_member(const std::filesystem::path& file, ByteSpan place);

}  // namespace sav
