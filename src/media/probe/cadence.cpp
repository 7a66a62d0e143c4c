#include "media/probe/cadence.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <optional>

namespace sav {
namespace {

constexpr auto kStandardRates =
    std::to_array<FrameRate>({{10, 1},  {12, 1},        {15, 1},  {24000, 1001}, {24, 1},        {25, 1}, {30000, 1001},
                              {30, 1},  {48000, 1001},  {48, 1},  {50, 1},       {60000, 1001},  {60, 1}, {90, 1},
                              {100, 1}, {120000, 1001}, {120, 1}, {200, 1},      {240000, 1001}, {240, 1}});
constexpr FrameRate kStillRate{25, 1};
/// The error between two timestamps that were each rounded to a millisecond.
constexpr Time kRounding = std::chrono::microseconds(1010);
/// A camera that is within this share of a standard rate was aiming for it.
constexpr double kNearStandard = 0.01;

double mismatch(FrameRate rate, double fps) { return std::abs(std::log(rate.fps() / fps)); }

FrameRate nearest_standard(double fps) {
  return std::ranges::min(kStandardRates, {}, [&](FrameRate rate) { return mismatch(rate, fps); });
}

/// The furthest that any frame lies from where counting at `rate` puts it.
Time drift(std::span<const FrameRun> runs, FrameRate rate) {
  Time worst{};
  for (const FrameRun& run : runs) {
    for (int64_t i = 0; i < std::ssize(run); ++i) worst = std::max(worst, abs(run[i] - run[0] - rate.time_of(i)));
  }
  return worst;
}

/// Uses the mean of the frame intervals near the median, so that neither jitter nor dropped frames change it.
std::optional<double> typical_fps(std::span<const FrameRun> runs) {
  std::vector<Time> intervals;
  for (const FrameRun& run : runs) {
    for (size_t i = 1; i < run.size(); ++i) {
      if (run[i] > run[i - 1]) intervals.push_back(run[i] - run[i - 1]);
    }
  }
  if (intervals.empty()) return std::nullopt;
  const auto middle = intervals.begin() + (std::ssize(intervals) - 1) / 2;
  std::ranges::nth_element(intervals, middle);
  Time total{};
  double count = 0;
  for (const Time interval : intervals) {
    if (abs(interval - *middle) > *middle / 3) continue;
    total += interval;
    ++count;
  }
  return count / to_seconds(total);
}

}  // namespace

Cadence find_cadence(std::span<const FrameRun> runs, std::span<const FrameRate> declared) {
  for (const FrameRate rate : declared) {
    const FrameRate standard = nearest_standard(rate.fps());
    const bool deliberate = rate == standard || mismatch(standard, rate.fps()) > kNearStandard;
    if (deliberate && drift(runs, rate) <= kRounding) return {rate, false};
  }
  const std::optional<double> fps = typical_fps(runs);
  if (!fps) return {kStillRate, false};
  const FrameRate rate = nearest_standard(*fps);
  return {rate, drift(runs, rate) > rate.time_of(1) / 2};
}

}  // namespace sav
