#pragma once

#include <optional>
#include <span>

#include "sav/view.h"

namespace sav {

struct Prediction {
  View truth = View::kExo;
  double p_ego = 0.5;

  [[nodiscard]] View predicted() const { return p_ego >= 0.5 ? View::kEgo : View::kExo; }
  /// Cross-entropy, bounded so that one sure mistake does not make a mean infinite.
  [[nodiscard]] double loss() const;
};

/// The share of one class's samples that are predicted right, 0-1. Undefined when it has none.
std::optional<double> recall(std::span<const Prediction> predictions, View view);

/// The mean of the two classes' recalls, 0-1. Undefined unless both occur.
std::optional<double> balanced_accuracy(std::span<const Prediction> predictions);

}  // namespace sav
