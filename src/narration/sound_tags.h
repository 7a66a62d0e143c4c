#pragma once

#include "narration/raw_narration.h"

namespace sav {

/// Removes what nobody says: "[Music]", "(laughs)", lyrics between "♪" and the dashes or ">>" of a new speaker.
/// Other brackets, as in "a[i]" or "(about two cups)", stay.
void remove_sound_tags(RawUtterance& utterance);

}  // namespace sav
