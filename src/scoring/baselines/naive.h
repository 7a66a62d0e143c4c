#pragma once

#include <vector>

#include "scoring/scorer_factory.h"

namespace sav {

/// Predicts the view that was on screen last.
ScorerFactory last_frame_baseline();

/// The paper's all-ego, all-exo, random and last-frame.
std::vector<ScorerFactory> naive_baselines(uint64_t seed);

}  // namespace sav
