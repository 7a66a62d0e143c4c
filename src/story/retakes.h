#pragma once

#include <span>

#include "story/phrases.h"

namespace sav {

/// Gives false starts and earlier takes their fault, and what may be one a doubt. Fillers and chatter have theirs
/// already. `working` tells a step that is done twice from a line that is said twice.
void find_retakes(std::span<SpokenPhrase> phrases, const TimeSpans& working);

}  // namespace sav
