#pragma once

#include <vector>

#include "director/view_odds.h"

namespace sav {

/// The shots of `path`, each with its confidence and its reason.
std::vector<Shot> to_shots(const Path& path, const std::vector<Step>& steps, const Footage& footage,
                           const std::vector<FrameRule>& rules, ViewOdds& odds);

}  // namespace sav
