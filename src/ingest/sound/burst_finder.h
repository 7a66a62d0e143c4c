#pragma once

#include <span>
#include <vector>

#include "core/intervals.h"
#include "ingest/sound/high_pass.h"
#include "narration/bursts.h"

namespace sav {

/// Part of the name of the cache's entries. Raise it when the same sound gives other bursts.
inline constexpr int kBurstFinderVersion = 1;

/// Divides a sound at its quiet moments, in which it can be cut.
class BurstFinder {
 public:
  /// High enough to hear the "s" that ends a word.
  static constexpr int kSampleRate = 16'000;

  /// Takes the next mono samples, a whole number of hundredths of a second.
  void add(std::span<const float> samples);

  /// Within the sound's `length`. `vowels` are as SpeechFinder::vowels().
  [[nodiscard]] std::vector<Burst> bursts(Time length, const TimeSpans& vowels) const;

 private:
  HighPass<kSampleRate> high_pass_;
  std::vector<double> levels_;  ///< In decibels, for each 10 ms.
};

}  // namespace sav
