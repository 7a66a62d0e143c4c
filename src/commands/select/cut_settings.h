#pragma once

#include <vector>

#include "sav/select.h"

namespace sav {

/// Adds to the edit's settings what `options` asks for. A rule that it leaves at zero is not asked for.
void add_settings(const SelectOptions& options, Edit& edit);

/// `options` with the models of `settings`. Throws an Error if one of them is gone.
SelectOptions with_models_of(const CutSettings& settings, SelectOptions options);

/// The edit's bans, but for where its shots or `pins` show the camera all the same.
std::vector<CameraRange> standing_bans(const Edit& edit, const std::vector<CameraRange>& pins);

}  // namespace sav
