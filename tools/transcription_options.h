#pragma once

#include <array>
#include <string>

#include <CLI/CLI.hpp>

#include "sav/select.h"

namespace sav {

/// Adds --no-transcribe, and --whisper and --language, which it returns.
std::array<CLI::Option*, 2> add_transcription_options(CLI::App& command, NarrationOptions& narration,
                                                      const std::string& group);

}  // namespace sav
