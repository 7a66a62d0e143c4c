#pragma once

#include <cstdint>
#include <optional>
#include <random>
#include <span>
#include <vector>

#include "sav/time.h"

namespace sav {

/// With fewer, a bootstrap interval is far too narrow.
inline constexpr size_t kLeastBootstrapUnits = 10;

/// Bootstrap resampling: each resample draws as many units as there are, with replacement.
class BootstrapDraws {
 public:
  BootstrapDraws(size_t units, uint64_t seed) : counts_(units), random_(seed) {}

  /// How often each unit was drawn. Valid until the next call.
  std::span<const int> next();

 private:
  std::vector<int> counts_;
  std::mt19937_64 random_;
};

/// From the 2.5th to the 97.5th percentile, interpolated. Nothing for no values.
std::optional<Interval<double>> percentile_interval(const std::vector<double>& values);

}  // namespace sav
