#pragma once

#include "narration/draft.h"

namespace sav {

/// Whisper's --highlight_words shows a line once for each of its words. Makes each such run one cue with word times.
void merge_word_highlights(Draft& draft);

}  // namespace sav
