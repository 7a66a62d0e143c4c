#include "director/director.h"

#include "director/beam_search.h"
#include "director/conflict.h"
#include "director/reasons.h"

namespace sav {

void check_rules(const Shoot& shoot, const EditRequest& request) {
  const Coverage coverage(shoot, request.rate, request.ranges);
  refuse_conflicts(coverage, to_frame_rules(coverage, request.rules));
}

std::vector<Shot> direct(const Shoot& shoot, const EditRequest& request, Scorer& scorer,
                         const DirectorOptions& options) {
  const Coverage coverage(shoot, request.rate, request.ranges);
  const std::vector<FrameRule> rules = to_frame_rules(coverage, request.rules);
  refuse_conflicts(coverage, rules);

  const std::vector<Step> steps =
      plan_steps(coverage, rules, {request.words, request.beats, request.rate}, options.step);
  StepScores scores(scorer, steps, request.rules.close_up_bias);
  const Path path = beam_search(steps, scores, request, options);
  return to_shots(path, steps, coverage, rules, scores.along(path));
}

}  // namespace sav
