#pragma once

#include <optional>
#include <vector>

#include "cues/shoot_cues.h"
#include "sav/view.h"

namespace sav {

/// Each camera's role: the `given` one, or else what its `usual` cues suggest beside those of the others.
std::vector<View> recognise_roles(const std::vector<FrameCues>& usual, const std::vector<std::optional<View>>& given);

}  // namespace sav
