#include "ingest/sound/speech_finder.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <set>
#include <span>

namespace sav {
namespace {

using namespace std::chrono_literals;

using Hop = SpeechFinder::Hop;

constexpr int kHop = 160;
constexpr Time kHopTime = 20ms;
constexpr int kPitchWindow = 240;
constexpr int kShortestPeriod = 20;  // 400 Hz
constexpr int kPeriods = 96;         // Down to 70 Hz.
constexpr int kContext = kPitchWindow + kShortestPeriod + kPeriods;

constexpr float kSilentPower = 1e-8F;  // Mean square: -80 dB.
constexpr float kAboveFloor = 2.5F;    // 4 dB, which speech over music still reaches.
constexpr int kFloorHops = 50;         // The floor is the quietest hop within a second either way.
constexpr float kMinPeriodicity = 0.5F;
constexpr int kMinVowelHops = 3;
constexpr size_t kMinPitches = 3;  // A beep has one, or two by rounding.
constexpr Time kMargin = 400ms;    // For consonants and soft words, which have no clear pitch.

Hop measure(std::span<const float, kContext> samples) {
  std::array<float, kContext + 1> energy_before{};
  for (int i = 0; i < kContext; ++i) energy_before[i + 1] = energy_before[i] + samples[i] * samples[i];
  Hop hop{.power = energy_before[kPitchWindow] / kPitchWindow};
  if (hop.power < kSilentPower) return hop;

  std::array<float, kPeriods> products{};
  for (int i = 0; i < kPitchWindow; ++i) {
    for (int lag = 0; lag < kPeriods; ++lag) products[lag] += samples[i] * samples[i + kShortestPeriod + lag];
  }
  float best = kMinPeriodicity;
  for (int lag = 1; lag + 1 < kPeriods; ++lag) {
    const int period = kShortestPeriod + lag;
    const float similarity =
        2 * products[lag] /
        (energy_before[kPitchWindow + period] - energy_before[period] + energy_before[kPitchWindow]);
    // Twice the period fits as well as the period does, so a longer one must be clearly better.
    if (similarity > best && products[lag] > std::max(products[lag - 1], products[lag + 1])) {
      best = 1.1F * similarity;
      hop.period = period;
    }
  }
  return hop;
}

bool is_voiced(const std::vector<Hop>& hops, int64_t index) {
  if (hops[index].period == 0) return false;
  const std::span around(hops.begin() + std::max<int64_t>(index - kFloorHops, 0),
                         hops.begin() + std::min<int64_t>(index + kFloorHops, std::ssize(hops)));
  return hops[index].power > kAboveFloor * std::ranges::min(around, {}, &Hop::power).power;
}

}  // namespace

void SpeechFinder::add(std::span<const float> samples) {
  for (const float sample : samples) pending_.push_back(high_pass_(std::isfinite(sample) ? sample : 0));
  size_t used = 0;
  for (; used + kContext <= pending_.size(); used += kHop) {
    hops_.push_back(measure(std::span(pending_).subspan(used).first<kContext>()));
  }
  pending_.erase(pending_.begin(), pending_.begin() + used);
}

TimeSpans SpeechFinder::vowels() const {
  TimeSpans vowels;
  for (int64_t begin = 0, end = 1; begin < std::ssize(hops_); begin = end++) {
    if (!is_voiced(hops_, begin)) continue;
    // A vowel's pitch glides; chance peaks in noise jump about.
    while (end < std::ssize(hops_) && is_voiced(hops_, end) &&
           std::abs(hops_[end].period - hops_[end - 1].period) <= hops_[end].period / 8) {
      ++end;
    }
    if (end - begin >= kMinVowelHops) vowels.push_back({begin * kHopTime, end * kHopTime});
  }
  return vowels;
}

std::vector<TimeSpan> SpeechFinder::spans(Time length) const {
  std::vector<TimeSpan> spans;
  std::set<int> pitches;  // Of the last span.
  const auto drop_tone = [&] {
    if (!spans.empty() && pitches.size() < kMinPitches) spans.pop_back();
    pitches.clear();
  };
  for (const TimeSpan vowel : vowels()) {
    const TimeSpan span = TimeSpan{vowel.begin - kMargin, vowel.end + kMargin}.overlap({{}, length});
    if (spans.empty() || span.begin > spans.back().end) {
      drop_tone();
      spans.push_back(span);
    }
    spans.back().end = span.end;
    for (int64_t i = vowel.begin / kHopTime; i < vowel.end / kHopTime; ++i) pitches.insert(hops_[i].period);
  }
  drop_tone();
  return spans;
}

}  // namespace sav
