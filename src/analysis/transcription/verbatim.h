// Whisper writes what was meant: it joins a false start to the line that follows, and passes over or mishears fillers.
// Heard alone, such a phrase comes out as it was said.
#pragma once

#include <vector>

#include "narration/bursts.h"

namespace sav {

/// Parts the words that Whisper joins across a break, as in "the...strip".
std::vector<Word> parted_at_breaks(const std::vector<Word>& words);

/// The phrases, in order, whose sound `words` may not account for. The words have been fitted to the bursts.
std::vector<TimeSpan> doubtful_phrases(const std::vector<Word>& words, const std::vector<Burst>& bursts);

/// `words`, with those of each phrase replaced where `heard_alone` has clearly more, or the phrase is one short sound.
std::vector<Word> with_phrases_replaced(const std::vector<Word>& words, const std::vector<TimeSpan>& phrases,
                                        const std::vector<std::vector<Word>>& heard_alone);

}  // namespace sav
