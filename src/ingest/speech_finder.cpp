#include "ingest/speech_finder.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <set>
#include <span>

#include "core/progress.h"
#include "media/audio_reader.h"

namespace sav {
namespace {

using namespace std::chrono_literals;

constexpr int kSampleRate = 8000;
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

struct Hop {
  float power = 0;
  int period = 0;  ///< In samples; 0 if the sound does not repeat.
};

Hop measure(const std::array<float, kContext>& samples) {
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
    const float likeness = 2 * products[lag] /
                           (energy_before[kPitchWindow + period] - energy_before[period] + energy_before[kPitchWindow]);
    // Twice the period fits as well as the period does, so a longer one must be clearly better.
    if (likeness > best && products[lag] > std::max(products[lag - 1], products[lag + 1])) {
      best = 1.1F * likeness;
      hop.period = period;
    }
  }
  return hop;
}

/// Takes out rumble and wind, in which any two instants look alike.
class HighPass {
 public:
  float operator()(float sample) {
    for (float& low : lows_) {
      low += kShare * (sample - low);
      sample -= low;
    }
    return sample;
  }

 private:
  static constexpr float kShare = 0.12F;  // A corner near 160 Hz.
  std::array<float, 2> lows_{};
};

std::vector<Hop> measure_file(const MediaInfo& media, std::optional<int> channel) {
  AudioReader reader(media, {.sample_rate = kSampleRate, .channels = 1}, channel);
  std::vector<Hop> hops(media.duration / kHopTime);
  Progress progress("Listening for speech", std::ssize(hops));
  std::array<float, kContext> samples{};
  HighPass filter;
  const auto read = [&](std::span<float> part) {
    reader.read(part);
    // The offset keeps the filter from decaying into denormal numbers, which are slow.
    for (float& sample : part) sample = filter(sample + 1e-6F);
  };
  read(samples);
  for (Hop& hop : hops) {
    hop = measure(samples);
    std::shift_left(samples.begin(), samples.end(), kHop);
    read(std::span(samples).last(kHop));
    progress.advance();
  }
  return hops;
}

bool is_voiced(const std::vector<Hop>& hops, int64_t index) {
  if (hops[index].period == 0) return false;
  const std::span around(hops.begin() + std::max<int64_t>(index - kFloorHops, 0),
                         hops.begin() + std::min(index + kFloorHops, std::ssize(hops)));
  return hops[index].power > kAboveFloor * std::ranges::min(around, {}, &Hop::power).power;
}

}  // namespace

std::vector<TimeSpan> find_speech(const MediaInfo& media, std::optional<int> channel) {
  const std::vector<Hop> hops = measure_file(media, channel);
  std::vector<TimeSpan> spans;
  std::set<int> pitches;  // Of the last span.
  const auto drop_tone = [&] {
    if (!spans.empty() && pitches.size() < kMinPitches) spans.pop_back();
    pitches.clear();
  };
  for (int64_t begin = 0, end = 1; begin < std::ssize(hops); begin = end++) {
    if (!is_voiced(hops, begin)) continue;
    // A vowel's pitch glides; chance peaks in noise jump about.
    while (end < std::ssize(hops) && is_voiced(hops, end) &&
           std::abs(hops[end].period - hops[end - 1].period) <= hops[end].period / 8) {
      ++end;
    }
    if (end - begin < kMinVowelHops) continue;
    const TimeSpan span = TimeSpan{begin * kHopTime - kMargin, end * kHopTime + kMargin}.overlap({{}, media.duration});
    if (spans.empty() || span.begin > spans.back().end) {
      drop_tone();
      spans.push_back(span);
    }
    spans.back().end = span.end;
    for (int64_t i = begin; i < end; ++i) pitches.insert(hops[i].period);
  }
  drop_tone();
  return spans;
}

}  // namespace sav
