#pragma once

// Whisper writes text for any sound: "Thanks for watching!" for music, "Ooooh" for a drill. These tell it from speech.

#include "pipeline/speech/segments.h"
#include "pipeline/speech/windows.h"

namespace sav {

/// Whether the model is sure that someone speaks somewhere in the window. Its best sign is being sure of the language.
bool surely_has_speech(const DecodedWindow& window);

bool seems_invented(const SpeechSegment& segment, const DecodedWindow& window, const SpokenSound& sound);

}  // namespace sav
