#pragma once

#include <filesystem>
#include <string>

#include "ingest/ingest_cache.h"
#include "narration/narration.h"
#include "sav/select.h"

namespace sav {

/// Gets a shoot's narration: from the file that was given, or else by transcribing the soundtrack.
class Narrator {
 public:
  /// Reads the file, and refuses bad options.
  explicit Narrator(NarrationOptions options);

  [[nodiscard]] bool has_file() const { return !from_file_.empty(); }
  /// Refuses a clock that is none of the shoot's.
  void check(const Shoot& shoot) const;
  /// On the shoot's clock; empty if nothing is said. The shoot must have its soundtrack.
  [[nodiscard]] Narration narrate(const Shoot& shoot, const IngestCache& cache) const;
  /// What narrate() gave, as an SRT file that these options would read back in step.
  [[nodiscard]] std::string to_file(Narration narration, const Shoot& shoot) const;

 private:
  [[nodiscard]] Clip clock_of(const Shoot& shoot) const;
  [[nodiscard]] Narration transcribe_speech(const Shoot& shoot, const IngestCache& cache) const;

  NarrationOptions options_;
  Narration from_file_;
};

/// The file of a Whisper model, downloaded first if need be. `name` is as NarrationOptions::whisper.
std::filesystem::path whisper_model(const std::string& name);

}  // namespace sav
