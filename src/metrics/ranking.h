#pragma once

#include <optional>
#include <span>
#include <vector>

#include "metrics/classification.h"

namespace sav {

/// Each figure is 0-1. Accuracy and AP are means over the two views.
struct RankingMetrics {
  double accuracy = 0;
  double auc = 0;
  double ap = 0;
};

/// Predictions sorted once, so that each reweighting of them is measured in linear time.
class Ranking {
 public:
  struct Sample {
    Prediction prediction;
    int unit = 0;  ///< The index of its weight.
  };

  explicit Ranking(std::vector<Sample> samples);

  [[nodiscard]] size_t size() const { return samples_.size(); }
  /// Counts each sample `weights[unit]` times. Equal scores share one threshold, as in scikit-learn.
  /// Undefined unless both views have some weight.
  [[nodiscard]] std::optional<RankingMetrics> measure(std::span<const int> weights) const;

 private:
  std::vector<Sample> samples_;  ///< By descending p_ego.
};

/// The result of predicting ego for every sample from some score up. Each figure is 0-1.
struct OperatingPoint {
  double recall = 0, false_alarms = 0, precision = 0;
};

/// One for each distinct score, from the highest down. Empty unless both views occur.
std::vector<OperatingPoint> operating_points(std::vector<Prediction> predictions);

}  // namespace sav
