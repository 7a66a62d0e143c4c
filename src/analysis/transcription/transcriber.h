#pragma once

#include <functional>
#include <map>
#include <memory>
#include <string>

#include "analysis/transcription/speech_recogniser.h"
#include "ingest/soundtrack.h"
#include "narration/bursts.h"
#include "sav/select.h"

namespace sav {

/// Turns the speech of a shoot's soundtrack into narration.
class Transcriber {
 public:
  /// Refuses bad options, if they ask for a transcription.
  Transcriber(const NarrationOptions& options, const Compute& compute, Cache cache);

  /// Whether the options ask for a transcription. If they do not, no model can be fetched or run.
  [[nodiscard]] bool is_wanted() const { return !source_.empty(); }
  /// The options "whisper" and "language" that give the same words from any working folder. Empty if not wanted.
  [[nodiscard]] std::map<std::string, std::string> stored_options() const;
  /// If there is speech, fetches the model now, rather than after the slow work on the pictures, and calls
  /// `fetch_others` for the models that will read the words. A failure of either says how to do without.
  void prepare(const Soundtrack& soundtrack, const std::function<void()>& fetch_others = {});
  /// Whether prepare() has found speech.
  [[nodiscard]] bool is_prepared() const { return model_ != nullptr; }
  /// Empty if nothing is said. `start` is where the soundtrack begins on the shoot's clock.
  [[nodiscard]] Narration transcribe(const Soundtrack& soundtrack, Time start);
  /// As transcribe(), with the false starts and fillers that Whisper would smooth over. `bursts` are on the same clock.
  [[nodiscard]] Narration transcribe_verbatim(const Soundtrack& soundtrack, Time start,
                                              const std::vector<Burst>& bursts);

  /// Fetches the model and runs it on a moment of silence. Gives its name.
  [[nodiscard]] std::string try_model() const;

 private:
  [[nodiscard]] nlohmann::json recipe() const;
  [[nodiscard]] ArrayFile first_hearing(const Soundtrack& soundtrack) const;

  Compute compute_;
  Cache cache_;
  std::string source_;  ///< The model's name or folder.
  std::string language_;
  std::unique_ptr<SpeechRecogniser> model_;
};

}  // namespace sav
