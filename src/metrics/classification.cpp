#include "metrics/classification.h"

#include <algorithm>
#include <cmath>

namespace sav {

double Prediction::loss() const { return -std::log(std::max(1e-7, truth == View::kEgo ? p_ego : 1 - p_ego)); }

std::optional<double> recall(std::span<const Prediction> predictions, View view) {
  const auto members = std::ranges::count(predictions, view, &Prediction::truth);
  if (members == 0) return std::nullopt;
  const auto right = std::ranges::count_if(
      predictions, [&](const Prediction& sample) { return sample.truth == view && sample.predicted() == view; });
  return static_cast<double>(right) / members;
}

std::optional<double> balanced_accuracy(std::span<const Prediction> predictions) {
  const std::optional<double> ego = recall(predictions, View::kEgo);
  const std::optional<double> exo = recall(predictions, View::kExo);
  if (!ego || !exo) return std::nullopt;
  return (*ego + *exo) / 2;
}

}  // namespace sav
