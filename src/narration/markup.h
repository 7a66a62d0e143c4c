#pragma once

#include <string_view>

#include "narration/draft.h"

namespace sav {

/// Adds a line of a subtitle to `cue`: tags go, entities become characters, and word tags become marks.
void append_subtitle_line(DraftCue& cue, std::string_view line);

/// Removes what nobody says: "[Music]", "(laughs)", lyrics between "♪" and the dashes or ">>" of a new speaker.
void remove_sound_tags(DraftCue& cue);

}  // namespace sav
