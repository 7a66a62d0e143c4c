#pragma once

#include <functional>
#include <optional>
#include <string>

#include "narration/narration.h"
#include "pipeline/speech/whisper_files.h"
#include "pipeline/workbench.h"
#include "sav/select.h"

namespace sav {

/// Turns the speech of a shoot's soundtrack into narration.
class Transcription {
 public:
  /// Refuses bad options, if they ask for a transcription. `bench` must outlive this.
  Transcription(const NarrationOptions& options, const Workbench& bench);

  /// If there is something to transcribe, fetches the model now, rather than after the slow work on the pictures, and
  /// calls `fetch_others` for the models that will read the words. A failure of either says how to do without.
  void prepare(const Shoot& shoot, const std::function<void()>& fetch_others = {});

  /// On the shoot's clock; empty if nothing is said, or no transcription is asked for.
  [[nodiscard]] Narration run(const Shoot& shoot);

  /// Fetches the model and runs it on a moment of silence. Gives its name.
  [[nodiscard]] std::string try_model() const;

 private:
  const Workbench& bench_;
  std::string source_;  ///< The model's name or folder; empty if no transcription is asked for.
  std::string language_;
  std::optional<WhisperFiles> model_;
};

}  // namespace sav
