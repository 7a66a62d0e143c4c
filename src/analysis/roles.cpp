#include "analysis/roles.h"

#include <algorithm>

namespace sav {
namespace {

/// A camera that never stops moving is most likely worn, even while it sees more room than hands.
constexpr float kWornLogit = 2;
/// How far apart two cameras' log-odds must be for them to be of different kinds.
constexpr float kDistinctLogits = 2;

float ego_evidence(const FrameCues& usual) { return usual.view_logit + kWornLogit * ramp(usual.motion, 0.02F, 0.06F); }

/// The ego threshold: 0, unless all cameras look like close-ups, as on a small bench. Then the wider ones are exo, if
/// a clear gap sets them apart.
float threshold(std::vector<float> evidence) {
  std::ranges::sort(evidence);
  if (evidence.front() <= 0) return 0;
  float widest_gap = kDistinctLogits;
  float middle = 0;
  for (size_t i = 1; i < evidence.size(); ++i) {
    if (evidence[i] - evidence[i - 1] < widest_gap) continue;
    widest_gap = evidence[i] - evidence[i - 1];
    middle = evidence[i] - widest_gap / 2;
  }
  return middle;
}

}  // namespace

std::vector<View> recognise_roles(const std::vector<FrameCues>& usual, const std::vector<std::optional<View>>& given) {
  std::vector<float> evidence(usual.size());
  std::ranges::transform(usual, evidence.begin(), ego_evidence);
  const float dividing_line = threshold(evidence);
  std::vector<View> roles(usual.size());
  for (size_t i = 0; i < roles.size(); ++i) {
    roles[i] = given[i].value_or(evidence[i] > dividing_line ? View::kEgo : View::kExo);
  }
  return roles;
}

}  // namespace sav
