#pragma once

#include <filesystem>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "narration/narration.h"

struct whisper_context;

namespace sav {

/// A Whisper model, run by whisper.cpp.
class SpeechRecogniser {
 public:
  static constexpr int kSampleRate = 16'000;
  static constexpr Time kWindow = std::chrono::seconds(30);

  /// `language` is a code or an English name. If it is empty, the first window with speech settles it.
  SpeechRecogniser(const std::filesystem::path& model, std::string language);

  struct Heard {
    std::vector<Word> words;  ///< Timed from the first sample. Each has its leading space, if the script has spaces.
    Time until{};             ///< What follows is an unfinished sentence, or was not attended to.
  };

  /// Takes up to kWindow of mono sound.
  Heard recognise(std::span<const float> samples);

  /// Refuses a language that Whisper does not know.
  static void check_language(const std::string& language);
  /// Refuses a file that is not in whisper.cpp's format, without loading it.
  static void check_model(const std::filesystem::path& model);

 private:
  std::string language_;
  std::unique_ptr<whisper_context, void (*)(whisper_context*)> context_;
};

}  // namespace sav
