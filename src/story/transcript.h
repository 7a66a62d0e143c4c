// An edit's transcript, to and from narration.
#pragma once

#include <vector>

#include "narration/narration.h"
#include "sav/edit.h"

namespace sav {

/// A line for each sentence.
std::vector<SpokenLine> to_transcript(const Narration& narration);

Narration to_narration(const std::vector<SpokenLine>& transcript);

/// Where the line's word times are absent, or no longer fit its text, they are estimated.
std::vector<Word> words_of(const SpokenLine& line);

}  // namespace sav
