#pragma once

#include <optional>
#include <vector>

#include "features/cue_weights.h"
#include "features/frame_cues.h"
#include "sav/view.h"

namespace sav {

/// Each camera's role: the `given` one, or else what its `usual` cues suggest beside those of the others.
std::vector<View> recognise_roles(const std::vector<UsualCues>& usual, const std::vector<std::optional<View>>& given,
                                  const CueWeights& weights);

}  // namespace sav
