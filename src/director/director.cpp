#include "director/director.h"

#include "director/conflict.h"
#include "director/scored_plan.h"

namespace sav {

void check_rules(const Shoot& shoot, const EditRequest& request) {
  const Coverage coverage(shoot, request.rate, request.ranges, request.retimings);
  refuse_conflicts(coverage, to_frame_rules(coverage, request.rules));
}

std::vector<Shot> direct(const Shoot& shoot, const EditRequest& request, Scorer& scorer,
                         const DirectorOptions& options) {
  return ScoredPlan(shoot, request, scorer, options.step).best_edit(options);
}

}  // namespace sav
