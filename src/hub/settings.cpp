#include "hub/settings.h"

#include <algorithm>
#include <cstdlib>
#include <fstream>
#include <initializer_list>
#include <optional>

#include "core/files.h"
#include "core/text.h"

namespace sav {
namespace {

/// The first of these variables that has a value.
std::optional<std::string> variable(std::initializer_list<const char*> names) {
  for (const char* name : names) {
    const char* const value = std::getenv(name);
    if (value != nullptr && !trim(value).empty()) return std::string(trim(value));
  }
  return std::nullopt;
}

/// Container files and service units pass "~" on unexpanded.
fs::path expand_home(const std::string& path) {
  return path.starts_with("~/") ? variable({"HOME"}).value_or(".") + path.substr(1) : path;
}

fs::path path_variable(std::initializer_list<const char*> names, const fs::path& fallback) {
  return expand_home(variable(names).value_or(fallback));
}

std::string saved_token(const fs::path& file) {
  std::string token;
  std::ifstream(file) >> token;
  return token;
}

}  // namespace

HubSettings HubSettings::from_environment() {
  HubSettings settings;
  const fs::path home = path_variable({"HF_HOME"}, path_variable({"XDG_CACHE_HOME"}, "~/.cache") / "huggingface");
  settings.cache = path_variable({"HF_HUB_CACHE", "HUGGINGFACE_HUB_CACHE"}, home / "hub");

  settings.endpoint = variable({"HF_ENDPOINT"}).value_or(settings.endpoint);
  while (settings.endpoint.ends_with('/')) settings.endpoint.pop_back();
  const std::optional<std::string> token = variable({"HF_TOKEN", "HUGGING_FACE_HUB_TOKEN"});
  settings.token = token ? *token : saved_token(path_variable({"HF_TOKEN_PATH"}, home / "token"));

  const std::string offline = to_lower(variable({"HF_HUB_OFFLINE", "TRANSFORMERS_OFFLINE"}).value_or(""));
  settings.offline = offline == "1" || offline == "on" || offline == "yes" || offline == "true";
  settings.ca_bundle = path_variable({"REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE", "SSL_CERT_FILE"}, "");
  if (const std::optional<double> seconds = parse_number(variable({"HF_HUB_DOWNLOAD_TIMEOUT"}).value_or(""))) {
    settings.stall_timeout = std::chrono::seconds(static_cast<int>(std::clamp(*seconds, 1.0, 3600.0)));
  }
  return settings;
}

}  // namespace sav
