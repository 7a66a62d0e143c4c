#pragma once

#include <string_view>
#include <vector>

#include "narration/draft.h"
#include "narration/narration.h"

namespace sav {

/// The longest that `text` plausibly takes a slow speaker.
Time slow_speaking_time(std::string_view text);

/// Every word of `text`, in order and inside `span`; those without a mark lie between their neighbours.
/// Empty if no mark falls inside `span`, or the marks leave the words no time.
std::vector<Word> time_words(std::string_view text, const std::vector<TimeMark>& marks, TimeSpan span);

}  // namespace sav
