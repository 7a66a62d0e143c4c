#pragma once

#include <algorithm>
#include <cmath>
#include <vector>

namespace sav {

/// The value that `share` of `values` lie under; 0 if there are none.
inline double quantile(std::vector<double> values, double share) {
  if (values.empty()) return 0;
  std::ranges::sort(values);
  const double rank = share * static_cast<double>(values.size() - 1);
  return std::lerp(values[static_cast<size_t>(rank)], values[static_cast<size_t>(std::ceil(rank))],
                   rank - std::floor(rank));
}

}  // namespace sav
