#pragma once

#include <vector>

#include "sav/edit.h"
#include "story/evidence.h"

namespace sav {

/// YouTube takes no list with a shorter one.
inline constexpr Time kShortestChapter = std::chrono::seconds(10);

/// Chapters at the steps that the edit keeps, each named in the presenter's words.
std::vector<Chapter> find_chapters(const Edit& edit, const std::vector<RatedSentence>& sentences);

}  // namespace sav
