#pragma once

#include <filesystem>

#include <nlohmann/json.hpp>

namespace sav {

/// A JSON file nested at most 64 deep. A syntax error is an Error that names the file, the line and the cause.
nlohmann::json read_json(const std::filesystem::path& path);

}  // namespace sav
