#pragma once

#include <filesystem>
#include <map>
#include <string>

#include "sav/shoot.h"

namespace sav {

/// A legal EDL reel for each file, all different. They depend on the shoot alone, so a list that comes back finds them.
std::map<std::filesystem::path, std::string> reels_of(const Shoot& shoot);

}  // namespace sav
