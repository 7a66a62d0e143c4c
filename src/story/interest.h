#pragma once

#include <vector>

#include "sav/shoot.h"

namespace sav {

/// How much a moment of a shoot deserves to be kept, 0-1. `scores` is by camera, clip and 2 s segment of its file.
double interest_at(const Shoot& shoot, const std::vector<std::vector<std::vector<double>>>& scores, Time time);

}  // namespace sav
