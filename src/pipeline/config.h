#pragma once

#include <string>

#include <nlohmann/json.hpp>

#include "sav/run_options.h"

namespace sav {

/// The settings in force, by dotted key. configs/default.json defines the keys and their types: any other key, or a
/// value of another type, is an Error that names it.
class Config {
 public:
  /// Later layers win: the default preset, a model's own `model_settings`, `run.config`, then `run.settings`.
  explicit Config(const RunOptions& run, const nlohmann::json& model_settings = nlohmann::json::object());

  [[nodiscard]] std::string text(const std::string& key) const { return at(key); }
  [[nodiscard]] bool flag(const std::string& key) const { return at(key); }
  /// A value that is not one of `choices` is an Error.
  [[nodiscard]] std::string choice(const std::string& key, const std::vector<std::string>& choices) const;
  /// A value outside [least, most] is an Error.
  [[nodiscard]] double number(const std::string& key, double least, double most) const;
  [[nodiscard]] int whole(const std::string& key, int least, int most) const {
    return static_cast<int>(number(key, least, most));
  }
  [[nodiscard]] const nlohmann::json& at(const std::string& key) const;

 private:
  void apply(const nlohmann::json& changes, const std::string& source, const std::string& scope = "");
  void apply_setting(const std::string& setting);

  nlohmann::json values_;
};

}  // namespace sav
