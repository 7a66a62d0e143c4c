#include "commands/common/settings_layers.h"

#include <map>

#include <fmt/ranges.h>

#include "core/fail.h"
#include "core/files.h"
#include "core/json_file.h"
#include "core/text.h"

namespace sav {
namespace {

using nlohmann::json;

json read_config(const std::string& preset_or_file) {
  if (const auto preset = shipped_file("configs/" + preset_or_file + ".json")) return json::parse(*preset);
  if (!fs::exists(preset_or_file)) {
    fail("`config` {} is neither a preset nor a file; use default, paper or tiny, or name a JSON file", preset_or_file);
  }
  return read_json(preset_or_file);
}

const json& defaults() {
  static const json values = read_config("default");
  return values;
}

std::string_view kind_of(const json& value) {
  if (value.is_number_integer()) return "a whole number";
  if (value.is_number()) return "a number";
  if (value.is_boolean()) return "true or false";
  if (value.is_string()) return "text";
  return value.is_object() ? "a group of settings" : value.type_name();
}

[[noreturn]] void fail_unknown(const std::string& source, const std::string& key) {
  json::json_pointer group = pointer_to(key).parent_pointer();
  while (!defaults().contains(group) || !defaults()[group].is_object()) group = group.parent_pointer();
  std::vector<std::string> names;
  for (const auto& [name, value] : defaults()[group].items()) names.push_back(name);
  fail("{}: there is no setting {}; {} has {}", source, key, group.empty() ? "the top level" : group.back(),
       fmt::join(names, ", "));
}

void apply_layer(json& values, const json& changes, const std::string& source, const std::string& scope = "") {
  if (!changes.is_object()) fail("{}: must be a JSON object of settings, like configs/default.json", source);
  for (const auto& [name, value] : changes.items()) {
    const std::string key = scope + name;
    if (!defaults().contains(pointer_to(key))) fail_unknown(source, key);
    const json& standard = defaults()[pointer_to(key)];
    if (kind_of(value) != kind_of(standard) && !(standard.is_number_float() && value.is_number())) {
      fail("{}: {} must be {}, not {}", source, key, kind_of(standard),
           value.dump(-1, ' ', false, json::error_handler_t::replace));
    }
    if (value.is_object()) {
      apply_layer(values, value, source, key + ".");
    } else {
      values[pointer_to(key)] = value;
    }
  }
}

void apply_setting(json& values, const std::string& setting) {
  const size_t equals = setting.find('=');
  if (equals == std::string::npos) fail("`settings` {} has no value; write KEY=VALUE, as in precision=fp32", setting);
  const std::string key(trim(std::string_view(setting).substr(0, equals)));
  const std::string text = setting.substr(equals + 1);
  const json parsed = json::parse(text, nullptr, /*allow_exceptions=*/false);
  const bool wants_text = defaults().contains(pointer_to(key)) && defaults()[pointer_to(key)].is_string();
  apply_layer(values, json::object({{key, wants_text || parsed.is_discarded() ? json(text) : parsed}}), "`settings`");
}

}  // namespace

json::json_pointer pointer_to(std::string_view key) {
  json::json_pointer pointer;
  for (const std::string_view name : split(key, '.')) pointer /= std::string(name);
  return pointer;
}

json layer_settings(const RunOptions& run, const json& model_settings) {
  json values = defaults();
  apply_layer(values, model_settings, "the model");
  json config = run.config.empty() ? json::object() : read_config(run.config);
  // A model that was trained on real features keeps its encoders under the preset for tests.
  if (run.config == "tiny" && model_settings.contains("frames") &&
      values["frames"]["encoder"] != config["frames"]["encoder"]) {
    for (const char* input : {"frames", "text"}) config[input].erase("encoder");
  }
  apply_layer(values, config, run.config);
  for (const std::string& setting : run.settings) apply_setting(values, setting);
  return values;
}

std::optional<std::string_view> shipped_file(std::string_view path) {
  using namespace std::string_view_literals;
  static const std::map<std::string_view, std::string_view> files{
#include "embedded_files.inc"
  };
  const auto found = files.find(path);
  if (found == files.end()) return std::nullopt;
  return found->second;
}

}  // namespace sav
