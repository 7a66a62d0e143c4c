#pragma once

#include <string>

#include "narration/narration.h"

namespace sav {

/// SRT with a cue for each sentence. read_narration() reads it back to the same text.
std::string to_srt(const Narration& narration);

}  // namespace sav
