#pragma once

#include <memory>
#include <string>

#include "analysis/transcription/speech_recogniser.h"

namespace sav {

/// `language` is a code, or empty to recognise it.
std::unique_ptr<SpeechRecogniser> fetch_whisper(const std::string& name_or_folder, const std::string& language);

}  // namespace sav
