#pragma once

#include <optional>
#include <string_view>

#include <nlohmann/json.hpp>

#include "sav/run_options.h"

namespace sav {

/// The value of every setting. Later layers win: the default preset, a model's own `model_settings`, `run.config`, then
/// `run.settings`. configs/default.json defines the keys and their types: any other key, or a value of another type,
/// is an Error that names it.
nlohmann::json layer_settings(const RunOptions& run, const nlohmann::json& model_settings);

/// Turns a dotted key into a JSON pointer: "frames.patches".
nlohmann::json::json_pointer pointer_to(std::string_view key);

/// A file that is compiled into the library, by its path in the project, such as "configs/default.json".
std::optional<std::string_view> shipped_file(std::string_view path);

}  // namespace sav
