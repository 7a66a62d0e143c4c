#include "core/stored_format.h"

#include <nlohmann/json.hpp>

#include "core/fail.h"

namespace sav {

nlohmann::json StoredFormat::stamp() const { return {{"format", name}, {"version", version}}; }

void StoredFormat::check(const nlohmann::json& stored, const std::filesystem::path& file) const {
  if (!stored.contains("format") || stored["format"] != name) {
    fail_in(file, R"(lacks "format": "{}"; check that it is the right file)", name);
  }
  if (!stored.contains("version") || !stored["version"].is_number_integer() || stored["version"] < 1) {
    fail_in(file, R"(has no valid "version"; this release writes {})", version);
  }
  if (stored["version"] > version) {
    fail_in(file, "is version {} of {}, and this release reads up to {}; upgrade Switch-a-View",
            stored["version"].dump(), name, version);
  }
}

}  // namespace sav
