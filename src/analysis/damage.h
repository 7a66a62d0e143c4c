#pragma once

#include <string>
#include <vector>

#include "features/analyzed_shoot.h"

namespace sav {

/// Splits the cameras' clips around the damage in their pictures, so that they do not roll there. Their sound may well
/// be whole, and stays. Gives a sentence on each damaged file.
std::vector<std::string> leave_out_damage(AnalyzedShoot& analyzed);

}  // namespace sav
