#pragma once

#include <string>

#include "narration/draft.h"
#include "narration/narration.h"

namespace sav {

struct CleanNarration {
  Narration narration;
  std::string repairs;  ///< What was changed and where, in one line; empty if nothing was.
};

/// Makes whatever a file states into a Narration that keeps its promises. Sound tags go; no speech does.
CleanNarration clean_up(Draft draft);

}  // namespace sav
