#pragma once

#include <vector>

#include "analysis/transcription/speech_recogniser.h"
#include "sav/time.h"

namespace sav {

/// Windows of at most `longest` that hold all the speech, do not overlap, and are parted where no one speaks. The sound
/// within each stays as it was, pauses too, since Whisper's words and punctuation depend on them.
std::vector<TimeSpan> plan_windows(const SpokenSound& sound, Time longest);

}  // namespace sav
