#include "features/narration_features.h"

#include <ATen/ATen.h>

namespace sav {

size_t NarrationFeatures::ended_by(Time time) const {
  return std::ranges::upper_bound(spans, time, {}, &TimeSpan::end) - spans.begin();
}

std::optional<size_t> NarrationFeatures::last_ended(TimeSpan span) const {
  const size_t ended = ended_by(span.end);
  return ended > ended_by(span.begin) ? std::optional(ended - 1) : std::nullopt;
}

std::optional<size_t> NarrationFeatures::overlapping_most(TimeSpan span) const {
  Time longest{};
  std::optional<size_t> best;
  for (size_t i = ended_by(span.begin); i < spans.size() && spans[i].begin < span.end; ++i) {
    if (spans[i].overlap(span).length() <= longest) continue;
    longest = spans[i].overlap(span).length();
    best = i;
  }
  return best;
}

at::Tensor NarrationFeatures::sentence_means() const {
  return at::segment_reduce(states.to(at::kFloat), "mean", /*lengths=*/at::tensor(first_rows).diff());
}

}  // namespace sav
