#pragma once

#include <filesystem>

#include <nlohmann/json.hpp>

namespace sav {

/// A JSON file nested at most 64 deep. A syntax error is an Error that names the file, the line and the cause.
nlohmann::json read_json(const std::filesystem::path& path);

/// The same for text in memory, which messages call `name`.
nlohmann::json parse_json(std::string_view text, const std::filesystem::path& name);

/// Python writes NaN and Infinity, which JSON lacks. This makes them null.
std::string with_nulls(std::string_view text);

/// Null if it is absent, or if `object` is no object.
const nlohmann::json& member_of(const nlohmann::json& object, std::string_view key);
/// Empty unless the member is a string.
std::string text_of(const nlohmann::json& object, std::string_view key);

}  // namespace sav
