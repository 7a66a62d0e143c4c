#pragma once

#include <vector>

#include "director/step_scores.h"
#include "sav/edit.h"

namespace sav {

/// Of a shot whose camera is mostly not the best one.
inline constexpr const char* kPaceReason = "keeps the pace of cuts";

/// The shots of `path`, each with its confidence and its reason. `scores` are by step.
std::vector<Shot> to_shots(const Path& path, const std::vector<Step>& steps, const Coverage& coverage,
                           const std::vector<FrameRule>& rules, const std::vector<CameraScores>& scores);

}  // namespace sav
