#include "metrics/bootstrap.h"

#include <algorithm>

#include "core/quantile.h"

namespace sav {

std::span<const int> BootstrapDraws::next() {
  std::ranges::fill(counts_, 0);
  // Not uniform_int_distribution, whose draws differ between standard libraries.
  for (size_t draw = 0; draw < counts_.size(); ++draw) ++counts_[random_() % counts_.size()];
  return counts_;
}

std::optional<Interval<double>> percentile_interval(const std::vector<double>& values) {
  if (values.empty()) return std::nullopt;
  return Interval<double>{quantile(values, 0.025), quantile(values, 0.975)};
}

}  // namespace sav
