#pragma once

#include <string_view>

#include "sav/shoot.h"

namespace sav {

/// The index of the camera called `name`, in any letter case where only one camera fits.
/// Otherwise throws an Error that starts with `context` and lists the cameras.
int find_camera(const Shoot& shoot, std::string_view name, std::string_view context);

}  // namespace sav
