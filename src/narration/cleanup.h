#pragma once

#include <string>

#include "narration/narration.h"
#include "narration/raw_narration.h"

namespace sav {

struct CleanNarration {
  Narration narration;
  std::string repairs;  ///< What was changed and where, in one line; empty if nothing was.
};

/// Turns a file's utterances into a valid Narration: sorted, without overlaps and without sound tags. No speech is
/// removed.
CleanNarration clean_up(RawNarration raw);

}  // namespace sav
