#pragma once

#include <string_view>

#include "narration/raw_narration.h"

namespace sav {

/// Blanks out the names in "Ann Lee: Fold it." "Step one: Fold it." and "Note: ..." are speech.
void remove_speaker_labels(RawNarration& raw);

/// The same for names on a line of their own above the speech, as Premiere, Resolve and Teams write them.
void remove_speaker_lines(RawNarration& raw);

/// Whether these few words look like a person's name, or like "Speaker 2".
bool looks_like_a_name(std::string_view text);

}  // namespace sav
