#pragma once

#include <filesystem>
#include <string_view>

#include <nlohmann/json_fwd.hpp>

namespace sav {

/// The name and version that every stored thing carries.
struct StoredFormat {
  std::string_view name;
  int version = 1;

  /// {"format": name, "version": version}
  [[nodiscard]] nlohmann::json stamp() const;
  /// Refuses another format or a later version.
  void check(const nlohmann::json& stored, const std::filesystem::path& file) const;
};

}  // namespace sav
