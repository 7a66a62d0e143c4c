#include "ingest/sound/burst_finder.h"

#include <algorithm>
#include <cmath>

#include "core/quantile.h"

namespace sav {
namespace {

using namespace std::chrono_literals;

constexpr Time kLevelStep = 10ms;
constexpr int64_t kStepsPerSecond = 1s / kLevelStep;
/// A shorter gap may be the closure of a consonant.
constexpr Time kLeastGap = 140ms;

/// For each second, the level above which there is sound. It follows the room's noise and the voice's level.
std::vector<double> thresholds_of(const std::vector<double>& levels) {
  std::vector<double> thresholds;
  for (int64_t middle = kStepsPerSecond / 2; middle < std::ssize(levels) + kStepsPerSecond; middle += kStepsPerSecond) {
    const auto around = [&](int64_t seconds) {
      return std::vector(levels.begin() + std::max<int64_t>(middle - seconds * kStepsPerSecond, 0),
                         levels.begin() + std::min<int64_t>(middle + seconds * kStepsPerSecond, std::ssize(levels)));
    };
    const double floor = quantile(around(4), 0.05), loud = quantile(around(4), 0.97);
    thresholds.push_back(std::max({floor + 6, floor + 0.2 * (loud - floor), loud - 36}));
  }
  return thresholds;
}

}  // namespace

void BurstFinder::add(std::span<const float> samples) {
  constexpr size_t kStepSamples = kSampleRate / kStepsPerSecond;
  for (; samples.size() >= kStepSamples; samples = samples.subspan(kStepSamples)) {
    double power = 1e-10;  // Digital silence is -100 dB.
    for (const float sample : samples.first(kStepSamples))
      power += std::pow(high_pass_(std::isfinite(sample) ? sample : 0), 2) / kStepSamples;
    levels_.push_back(10 * std::log10(power));
  }
}

std::vector<Burst> BurstFinder::bursts(Time length, const TimeSpans& vowels) const {
  const std::vector levels(levels_.begin(),
                           levels_.begin() + std::min<int64_t>(length / kLevelStep, std::ssize(levels_)));
  const std::vector<double> thresholds = thresholds_of(levels);
  const auto is_sound = [&](int64_t step) {
    return step < std::ssize(levels) && levels[step] > thresholds[step / kStepsPerSecond];
  };
  std::vector<Burst> bursts;
  for (int64_t begin = 0, end = 1; begin < std::ssize(levels); begin = end++) {
    if (!is_sound(begin)) continue;
    while (is_sound(end)) ++end;
    if (end - begin < 2) continue;  // Noise passes the threshold now and then.
    if (bursts.empty() || begin * kLevelStep - bursts.back().span.end >= kLeastGap)
      bursts.push_back({{begin * kLevelStep}});
    bursts.back().span.end = end * kLevelStep;
  }
  for (Burst& burst : bursts) burst.voiced = total_length(intersection_of({burst.span}, vowels));
  return bursts;
}

}  // namespace sav
