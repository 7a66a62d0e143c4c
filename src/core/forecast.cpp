#include "core/forecast.h"

#include <algorithm>

namespace sav {
namespace {

/// A step's first seconds say little, so a guess counts for as much as this much of what was seen.
constexpr double kPriorSeconds = 2;

}  // namespace

double Forecast::seconds_left(RunStep step, double share, double spent) const {
  double own = 0, others = 0;
  for (const auto& [which, seconds] : expected_) (which == step ? own : others) += seconds;
  const double earlier_pace = (spent_ + kPriorSeconds) / (guessed_ + kPriorSeconds);
  if (own == 0) return spent * (1 - share) / std::max(share, 0.01) + others * earlier_pace;
  const double own_pace = (spent + kPriorSeconds * earlier_pace) / (share * own + kPriorSeconds);
  const double pace = (spent_ + spent + kPriorSeconds) / (guessed_ + share * own + kPriorSeconds);
  return (1 - share) * own * own_pace + others * pace;
}

void Forecast::finish(RunStep step, double spent) {
  const auto entry = expected_.extract(step);
  if (entry.empty() || entry.mapped() == 0) return;
  guessed_ += entry.mapped();
  spent_ += spent;
}

}  // namespace sav
