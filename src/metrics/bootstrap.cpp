#include "metrics/bootstrap.h"

#include <algorithm>
#include <cmath>

namespace sav {

std::span<const int> BootstrapDraws::next() {
  std::ranges::fill(counts_, 0);
  // Not uniform_int_distribution, whose draws differ between standard libraries.
  for (size_t draw = 0; draw < counts_.size(); ++draw) ++counts_[random_() % counts_.size()];
  return counts_;
}

std::optional<Interval<double>> central_interval(std::vector<double> values) {
  if (values.empty()) return std::nullopt;
  std::ranges::sort(values);
  const auto quantile = [&](double share) {
    const double position = share * static_cast<double>(values.size() - 1);
    const auto below = static_cast<size_t>(position);
    return std::lerp(values[below], values[std::min(below + 1, values.size() - 1)], position - std::floor(position));
  };
  return Interval<double>{quantile(0.025), quantile(0.975)};
}

}  // namespace sav
