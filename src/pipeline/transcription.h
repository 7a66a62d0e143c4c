#pragma once

#include <filesystem>
#include <string>

#include "ingest/ingest_cache.h"
#include "narration/narration.h"
#include "sav/select.h"

namespace sav {

/// Turns the speech of a shoot's soundtrack into narration.
class Transcription {
 public:
  /// Refuses bad options, if they ask for a transcription.
  explicit Transcription(NarrationOptions options);

  /// On the shoot's clock; empty if nothing is said, or no transcription is asked for.
  [[nodiscard]] Narration run(const Shoot& shoot, const IngestCache& cache) const;

 private:
  NarrationOptions options_;
};

/// The file of a Whisper model, downloaded first if need be. `name` is as NarrationOptions::whisper.
std::filesystem::path whisper_model(const std::string& name);

}  // namespace sav
