#pragma once

#include <string>

#include <nlohmann/json.hpp>

namespace sav {

/// A pretrained model's config.json. A missing or senseless value is an Error that names it.
class ModelConfig {
 public:
  ModelConfig(std::string source, nlohmann::json values) : source_(std::move(source)), values_(std::move(values)) {}

  /// Refuses a model whose `key` is present and is not `supported`.
  void require(const std::string& key, const nlohmann::json& supported) const;

  [[nodiscard]] bool has(const std::string& key) const { return values_.contains(key) && !values_[key].is_null(); }
  /// A whole number above zero.
  [[nodiscard]] int64_t size(const std::string& key) const;
  /// A number above zero.
  [[nodiscard]] double number(const std::string& key) const;
  [[nodiscard]] bool is(const std::string& key, const nlohmann::json& value) const {
    return has(key) && values_[key] == value;
  }
  /// Empty if absent.
  [[nodiscard]] ModelConfig section(const std::string& key) const {
    return {source_, has(key) ? values_[key] : nlohmann::json::object()};
  }

 private:
  std::string source_;
  nlohmann::json values_;
};

}  // namespace sav
