#pragma once

#include <vector>

#include "narration/narration.h"

namespace sav {

/// Sound between two quiet moments: a few words, or a noise.
struct Burst {
  TimeSpan span;
  Time voiced{};  ///< How much of it has the pitch of a vowel.

  [[nodiscard]] bool has_voice() const { return voiced > Time{}; }
};

/// The narration as sentences, with each word moved onto the sound in which it is said. Recognisers and captions count
/// pauses into their words. `bursts` are in order. A word with no sound near it stays where it is.
Narration fit_to_bursts(const Narration& narration, const std::vector<Burst>& bursts);

}  // namespace sav
