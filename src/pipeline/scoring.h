#pragma once

#include "corpus/recording.h"
#include "metrics/switch_metrics.h"
#include "models/baselines.h"
#include "models/stored_model.h"
#include "nn/compute.h"
#include "pipeline/config.h"

namespace sav {

/// `stored` must outlive the result.
NamedScorer scorer_of(const StoredModel& stored, const Config& config, const Compute& compute);

/// Refuses a corpus whose features are not those that the model takes.
void require_suited(const StoredModel& model, const Config& config, const Corpus& corpus);

/// Those that can be scored: the first label of a take is neither a switch nor the same view.
std::vector<Moment> test_moments(const Recording& recording);

/// A prediction for each of the test_moments(), whose group is the recording's index. Having none is an Error.
std::vector<SwitchPrediction> run_scorer(const NamedScorer& scorer, const Recordings& recordings);

}  // namespace sav
