#pragma once

#include <string_view>

#include "sav/edit.h"

namespace sav {

// Each throws an Error for the first shot of a valid edit that `format`, such as "an EDL", would show differently.

/// For a crop, or a camera's rotation.
void refuse_transforms(const Edit& edit, std::string_view format, std::string_view remedy);

void refuse_speeds(const Edit& edit, std::string_view format, std::string_view remedy);

}  // namespace sav
