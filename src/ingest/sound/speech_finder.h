#pragma once

#include <span>
#include <vector>

#include "core/intervals.h"
#include "ingest/sound/high_pass.h"
#include "sav/time.h"

namespace sav {

/// Part of the name of every cache entry that depends on a SpeechFinder. Raise it when the same sound gives other
/// spans.
inline constexpr int kSpeechFinderVersion = 3;

/// A voice activity detector: finds the stretches of a sound in which someone may be speaking. A voice is sound that
/// stands above its surroundings and has a pitch that moves, so silence, hiss, hum, beeps and knocks are left out.
/// Music is not.
class SpeechFinder {
 public:
  static constexpr int kSampleRate = 8000;

  /// What is measured of each 20 ms.
  struct Hop {
    float power = 0;
    int period = 0;  ///< In samples; 0 if the sound does not repeat.
  };

  /// Takes the next mono samples.
  void add(std::span<const float> samples);
  /// The moments with a gliding pitch, which spans() are made of.
  [[nodiscard]] TimeSpans vowels() const;

  /// In order, with a margin, and within the sound's `length`.
  [[nodiscard]] std::vector<TimeSpan> spans(Time length) const;

 private:
  HighPass<kSampleRate> high_pass_;  ///< In rumble and wind, any two instants would look alike.
  std::vector<float> pending_;
  std::vector<Hop> hops_;
};

}  // namespace sav
