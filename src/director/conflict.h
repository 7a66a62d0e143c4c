#pragma once

#include <vector>

#include "director/frame_rules.h"

namespace sav {

/// Throws an Error unless some edit in whole frames obeys `rules`. The message names rules that cannot hold together,
/// none of them needlessly, with the place and the remedy.
void refuse_conflicts(const Coverage& coverage, const std::vector<FrameRule>& rules);

}  // namespace sav
