#include "encoders/model_config.h"

#include "core/fail.h"

namespace sav {

void ModelConfig::require(const std::string& key, const nlohmann::json& supported) const {
  if (has(key) && !is(key, supported)) {
    fail("{}: its {} is {}; choose a model with {}", source_, key, values_[key].dump(), supported.dump());
  }
}

int64_t ModelConfig::size(const std::string& key) const {
  constexpr double kLargest = 1e8;
  const double value = number(key);
  if (!values_[key].is_number_integer() || value > kLargest) {
    fail("{}: {} in config.json is {}, which is no size; download the model again", source_, key, value);
  }
  return static_cast<int64_t>(value);
}

double ModelConfig::number(const std::string& key) const {
  if (!has(key) || !values_[key].is_number() || values_[key] <= 0) {
    fail("{}: config.json gives no positive {}; check that it is the right kind of model", source_, key);
  }
  return values_[key];
}

}  // namespace sav
