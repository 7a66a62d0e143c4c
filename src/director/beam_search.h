#pragma once

#include <vector>

#include "director/director.h"
#include "director/step_scores.h"

namespace sav {

/// The edit with the highest score that a beam of `options.beam` finds. It obeys the rules at any width, and is the
/// best edit on these steps if the beam never fills. `bonus` is added to the cameras' scores; it may be empty.
Path beam_search(const std::vector<Step>& steps, StepScores& scores, const EditRequest& request,
                 const DirectorOptions& options, std::span<const double> bonus = {});

}  // namespace sav
