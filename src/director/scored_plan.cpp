#include "director/scored_plan.h"

#include "director/beam_search.h"
#include "director/conflict.h"
#include "director/reasons.h"

namespace sav {
namespace {

std::vector<FrameRule> checked_rules(const Coverage& coverage, const Rules& rules) {
  std::vector<FrameRule> in_frames = to_frame_rules(coverage, rules);
  refuse_conflicts(coverage, in_frames);
  return in_frames;
}

}  // namespace

ScoredPlan::ScoredPlan(const Shoot& shoot, const EditRequest& request, Scorer& scorer, Time step)
    : request_(request),
      coverage_(shoot, request.rate, request.ranges, request.retimings),
      rules_(checked_rules(coverage_, request.rules)),
      steps_(plan_steps(coverage_, rules_, {request.words, request.beats, request.rate, request.cuts}, step)),
      scores_(scorer, steps_, request.rules.close_up_bias) {}

std::vector<Shot> ScoredPlan::best_edit(const DirectorOptions& options, std::span<const double> bonus) {
  const Path path = beam_search(steps_, scores_, request_, options, bonus);
  return to_shots(path, steps_, coverage_, rules_, scores_.along(path));
}

}  // namespace sav
