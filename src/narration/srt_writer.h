#pragma once

#include <string>
#include <string_view>

#include "narration/narration.h"

namespace sav {

inline constexpr std::string_view kClockNote = "Times follow ";

/// SRT with a cue for each sentence. read_narration() reads it back to the same text.
/// `clock`, if given, is named in a first cue of no length, which players do not show.
std::string to_srt(const Narration& narration, std::string_view clock = {});

}  // namespace sav
