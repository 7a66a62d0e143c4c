#pragma once

#include <span>

#include "corpus/recording.h"
#include "corpus/sample.h"
#include "metrics/switch_metrics.h"
#include "report/study_page.h"

namespace sav {

/// The surest right and wrong answers, on the same view and on switches, from different videos where that can be.
/// `predictions` are those of run_scorer() on `recordings`, whose videos are read for the frames.
std::vector<Example> find_examples(const Recordings& recordings, std::span<const SwitchPrediction> predictions,
                                   const SampleOptions& sample);

}  // namespace sav
