#pragma once

#include <vector>

#include "distributed/ranks.h"
#include "metrics/switch_metrics.h"
#include "samples/splits.h"
#include "scoring/scorer_factory.h"

namespace sav {

/// Refuses a corpus whose features are not those that the model takes, at `frames_per_second`.
void require_suited(const StoredModel& model, int frames_per_second, const Corpus& corpus);

/// The moments that can be scored: the first label of a take is neither a switch nor the same view.
std::vector<Moment> test_moments(const LabelledShoot& labelled);

/// A prediction for each of the test_moments(), whose group is the shoot's source. Having none is an Error.
std::vector<SwitchPrediction> run_scorer(const ScorerFactory& factory, const ShootSet& shoots, Ranks& ranks);

/// Gives the scorer for a shoot's key.
using ScorerChoice = std::function<const ScorerFactory&(const std::string& key)>;
std::vector<SwitchPrediction> run_scorer(const ScorerChoice& factory_for, const ShootSet& shoots, Ranks& ranks);

/// `factories` has one for each fold. Both must outlive the result.
ScorerChoice by_fold(const Folds& folds, const std::vector<ScorerFactory>& factories);

}  // namespace sav
