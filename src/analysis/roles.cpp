#include "analysis/roles.h"

#include <algorithm>

#include "core/log_odds.h"

namespace sav {
namespace {

float closeness(const UsualCues& usual, const CueWeights& weights) {
  return usual.view_logit + weights.worn_evidence * weights.worn(usual.motion);
}

bool looks_close(const UsualCues& usual, const CueWeights& weights) {
  return closeness(usual, weights) + weights.close_up_evidence * logit(std::clamp(usual.close_up, 1e-3F, 1 - 1e-3F)) >
         0;
}

/// The closeness under which a camera serves as a wide one when all look like close-ups, as on a small bench. There is
/// none unless a clear gap sets the wider ones apart.
std::optional<float> dividing_line(const std::vector<UsualCues>& usual, const CueWeights& weights) {
  std::vector<float> values;
  for (const UsualCues& cues : usual) {
    if (!looks_close(cues, weights)) return std::nullopt;
    values.push_back(closeness(cues, weights));
  }
  std::ranges::sort(values);
  float widest_gap = weights.role_gap;
  std::optional<float> middle;
  for (size_t i = 1; i < values.size(); ++i) {
    if (values[i] - values[i - 1] < widest_gap) continue;
    widest_gap = values[i] - values[i - 1];
    middle = values[i] - widest_gap / 2;
  }
  return middle;
}

}  // namespace

std::vector<View> recognise_roles(const std::vector<UsualCues>& usual, const std::vector<std::optional<View>>& given,
                                  const CueWeights& weights) {
  const std::optional<float> line = dividing_line(usual, weights);
  std::vector<View> roles(usual.size());
  for (size_t i = 0; i < roles.size(); ++i) {
    const bool is_wider = line && closeness(usual[i], weights) < *line && weights.worn(usual[i].motion) == 0;
    roles[i] = given[i].value_or(looks_close(usual[i], weights) && !is_wider ? View::kEgo : View::kExo);
  }
  return roles;
}

}  // namespace sav
