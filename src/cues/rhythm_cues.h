#pragma once

#include <vector>

#include "features/analyzed_shoot.h"

namespace sav {

/// Natural moments for a cut: between sentences, between speakers' turns, and in silence where the action changes.
/// `sentences` are in order. The result is as EditRequest::beats.
std::vector<TimeSpan> find_beats(const AnalyzedShoot& analyzed, const std::vector<TimeSpan>& sentences);

/// As EditRequest::likeness.
std::vector<std::vector<double>> camera_likeness(const AnalyzedShoot& analyzed);

}  // namespace sav
