#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>

#include "metrics/classification.h"
#include "sav/evaluation.h"

namespace sav {

struct SwitchPrediction {
  Prediction prediction;
  View previous = View::kExo;  ///< The true view before the sample. It is a switch if its truth differs.
  int group = 0;               ///< Its video. The bootstrap draws whole groups.

  [[nodiscard]] bool is_switch() const { return prediction.truth != previous; }
};

/// Empty if there are enough groups and switches for the bootstrap, and otherwise a sentence that says so.
std::string why_no_interval(std::span<const SwitchPrediction> predictions);

/// The paper's metrics. With `resamples` above zero, the balanced ones get 95% intervals.
/// A resample in which the metrics are undefined is left out.
SwitchScores score_switches(std::span<const SwitchPrediction> predictions, int resamples = 0, uint64_t seed = 0);

/// Two-sided p-values, for accuracy, AUC and AP.
using Significance = std::array<double, 3>;

/// Whether two scorers differ on the same samples, by a paired bootstrap over groups. Nothing where the metrics are
/// undefined or have no intervals.
std::optional<Significance> compare_switches(std::span<const SwitchPrediction> first,
                                             std::span<const SwitchPrediction> second, int resamples, uint64_t seed);

/// How much `candidate` should count against `established`, from 0 to 1: its gain in balanced AUC on the same samples,
/// shrunk by what luck could give. Nothing if there are so few switches that no gain would exceed luck.
std::optional<double> earned_weight(std::span<const SwitchPrediction> candidate,
                                    std::span<const SwitchPrediction> established);

}  // namespace sav
