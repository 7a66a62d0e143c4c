#pragma once

#include <span>

#include "story/phrases.h"

namespace sav {

/// Gives the fillers that stand between pauses their fault.
void find_fillers(std::span<SpokenPhrase> phrases);

}  // namespace sav
