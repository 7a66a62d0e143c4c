#pragma once

#include <functional>
#include <vector>

#include "sav/time.h"

namespace sav {

/// A recording as the recogniser sees it.
struct SpokenSound {
  static constexpr int kSampleRate = 16'000;

  TimeSpan span;
  std::vector<TimeSpan> speech;                      ///< The stretches that may hold a voice, in order and apart.
  std::function<std::vector<float>(TimeSpan)> read;  ///< Mono.

  /// How much of `part` may hold a voice.
  [[nodiscard]] Time speech_within(TimeSpan part) const;
  /// The middle of the quietest moment of `part`, which in speech is a pause between words.
  [[nodiscard]] Time quietest_within(TimeSpan part) const;
};

/// Windows of at most `longest` that hold all the speech, do not overlap, and are parted where no one speaks. The sound
/// within each stays as it was, pauses too, since Whisper's words and punctuation depend on them.
std::vector<TimeSpan> plan_windows(const SpokenSound& sound, Time longest);

}  // namespace sav
