#pragma once

#include "director/director.h"
#include "director/step_scores.h"

namespace sav {

/// The steps of a request with their scores, in which several edits can be sought at the cost of the search alone.
class ScoredPlan {
 public:
  /// Throws as direct() does. The first three must outlive this.
  ScoredPlan(const Shoot& shoot, const EditRequest& request, Scorer& scorer, Time step);
  ScoredPlan(const ScoredPlan&) = delete;
  ScoredPlan& operator=(const ScoredPlan&) = delete;

  /// `bonus` is by camera, and is added to the scores. Confidences and reasons do not count it.
  std::vector<Shot> best_edit(const DirectorOptions& options, std::span<const double> bonus = {});

 private:
  const EditRequest& request_;
  Coverage coverage_;
  std::vector<FrameRule> rules_;
  std::vector<Step> steps_;
  StepScores scores_;
};

}  // namespace sav
