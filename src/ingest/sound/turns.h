#pragma once

#include <vector>

#include "ingest/sound/track_levels.h"
#include "timeline/showing.h"

namespace sav {

/// One person's microphone, by kLevelHop from the zero of the shoot's clock.
struct Microphone {
  int camera = 0;             ///< That shows the person.
  std::vector<float> levels;  ///< As TrackLevels::levels; silent where it does not roll.
  std::vector<bool> voiced;   ///< Whether a voice is heard on it, its owner's or another's.
};

/// Who talks when, despite bleed and unequal gain. A turn lasts through its short pauses. All microphones have the same
/// number of hops. docs/listening.md has the method.
std::vector<Showing> find_turns(const std::vector<Microphone>& microphones);

}  // namespace sav
