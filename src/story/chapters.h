#pragma once

#include <vector>

#include "sav/edit.h"
#include "story/evidence.h"

namespace sav {

/// Chapters at the steps that the edit keeps, each at least 10 s long and named in the presenter's words.
std::vector<Chapter> find_chapters(const Edit& edit, const std::vector<RatedSentence>& sentences);

}  // namespace sav
