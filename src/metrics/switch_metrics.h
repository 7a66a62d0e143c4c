#pragma once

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
};

/// The paper's metrics. With `resamples` above zero, the balanced ones get 95% intervals.
/// A single group is resampled sample by sample. A resample in which the metrics are undefined is left out.
SwitchScores score_switches(std::span<const SwitchPrediction> predictions, int resamples = 0, uint64_t seed = 0);

}  // namespace sav
