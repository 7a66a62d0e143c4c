#include "analysis/roles.h"

#include <algorithm>

#include "core/log_odds.h"

namespace sav {
namespace {

float ego_evidence(const UsualCues& usual, const CueWeights& weights) {
  const double close_up = logit(std::clamp(usual.close_up, 1e-3F, 1 - 1e-3F));
  return usual.view_logit + weights.close_up_evidence * close_up + weights.worn_evidence * weights.worn(usual.motion);
}

/// The ego threshold: 0, unless all cameras look like close-ups, as on a small bench. Then the wider ones are exo, if
/// a clear gap sets them apart.
float threshold(std::vector<float> evidence, float least_gap) {
  std::ranges::sort(evidence);
  if (evidence.front() <= 0) return 0;
  float widest_gap = least_gap;
  float middle = 0;
  for (size_t i = 1; i < evidence.size(); ++i) {
    if (evidence[i] - evidence[i - 1] < widest_gap) continue;
    widest_gap = evidence[i] - evidence[i - 1];
    middle = evidence[i] - widest_gap / 2;
  }
  return middle;
}

}  // namespace

std::vector<View> recognise_roles(const std::vector<UsualCues>& usual, const std::vector<std::optional<View>>& given,
                                  const CueWeights& weights) {
  std::vector<float> evidence(usual.size());
  std::ranges::transform(usual, evidence.begin(), [&](const UsualCues& cues) { return ego_evidence(cues, weights); });
  const float dividing_line = threshold(evidence, weights.role_gap);
  std::vector<View> roles(usual.size());
  for (size_t i = 0; i < roles.size(); ++i) {
    roles[i] = given[i].value_or(evidence[i] > dividing_line ? View::kEgo : View::kExo);
  }
  return roles;
}

}  // namespace sav
