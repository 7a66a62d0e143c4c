#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include "narration/narration.h"
#include "nn/compute.h"

namespace sav {

/// A recording as the recogniser sees it.
struct SpokenSound {
  static constexpr int kSampleRate = 16'000;

  TimeSpan span;
  std::vector<TimeSpan> speech;                      ///< The stretches that may hold a voice, in order and apart.
  std::function<std::vector<float>(TimeSpan)> read;  ///< Mono.

  /// How much of `part` may hold a voice.
  [[nodiscard]] Time speech_within(TimeSpan part) const;
  /// The middle of the quietest moment of `part`, which in speech is a pause between words.
  [[nodiscard]] Time quietest_within(TimeSpan part) const;
};

struct RecognisedSpeech {
  std::vector<Word> words;  ///< In order, on the sound's clock. Each has its leading space, if the script has spaces.
  std::string language;     ///< The code of the one that is spoken most.
};

/// A speech model whose files have been fetched. It is loaded only when it is run.
class SpeechRecogniser {
 public:
  virtual ~SpeechRecogniser() = default;

  [[nodiscard]] virtual std::string name() const = 0;
  /// Every file that a transcript depends on.
  [[nodiscard]] virtual std::vector<std::filesystem::path> files() const = 0;
  [[nodiscard]] virtual RecognisedSpeech recognise(const SpokenSound& sound, const Compute& compute) const = 0;

  /// The words of each span, heard without what comes before and after it. `language` may be empty.
  [[nodiscard]] virtual std::vector<std::vector<Word>> recognise_alone(const SpokenSound& sound,
                                                                       const std::vector<TimeSpan>& spans,
                                                                       const std::string& language,
                                                                       const Compute& compute) const = 0;

  /// Runs the model on a moment of silence, and throws if that fails.
  virtual void try_out(const Compute& compute) const = 0;
};

}  // namespace sav
