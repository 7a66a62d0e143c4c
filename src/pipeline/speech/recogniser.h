#pragma once

#include <string>
#include <vector>

#include "narration/narration.h"
#include "pipeline/speech/whisper_files.h"
#include "pipeline/speech/windows.h"

namespace sav {

/// The words that are said, in order, on the sound's clock. Each has its leading space, if the script has spaces.
/// `language` is a code, or empty to recognise it.
std::vector<Word> recognise_speech(const SpokenSound& sound, const WhisperFiles& model, const std::string& language,
                                   const Compute& compute);

}  // namespace sav
