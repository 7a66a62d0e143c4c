#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "ingest/ingest_cache.h"
#include "narration/narration.h"
#include "sav/shoot.h"

namespace sav {

/// What is said in the soundtrack, on the shoot's clock, with word times. Only the stretches that may hold speech are
/// heard, so nothing is invented in silence. `language` is as for SpeechRecogniser.
Narration transcribe(const Shoot& shoot, const std::filesystem::path& model, const std::string& language,
                     const IngestCache& cache);

}  // namespace sav
