#pragma once

#include <span>

#include "metrics/switch_metrics.h"
#include "report/study_page.h"
#include "samples/labelled_shoot.h"
#include "samples/sample.h"

namespace sav {

/// The surest right and wrong answers, on the same view and on switches, from different videos where that can be.
/// `predictions` are those of run_scorer() on `shoots`, whose videos are read for the frames.
std::vector<Example> find_examples(const ShootSet& shoots, std::span<const SwitchPrediction> predictions,
                                   const SampleOptions& sample);

}  // namespace sav
