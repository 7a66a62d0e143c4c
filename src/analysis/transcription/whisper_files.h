#pragma once

#include <memory>
#include <string>
#include <vector>

#include "encoders/whisper/greedy_decoder.h"
#include "hub/hub.h"

namespace sav {

/// The hub name or folder that NarrationOptions::whisper stands for. What can be no model is an Error.
std::string whisper_source(const std::string& size_or_name);

/// All the files of a Whisper model, fetched but not yet loaded.
class WhisperFiles {
 public:
  /// `language` is a code that the model must know, or empty. It is checked before the weights are fetched.
  WhisperFiles(const std::string& name_or_folder, const std::string& language);

  [[nodiscard]] const std::string& name() const { return files_.name(); }
  /// Every file that a transcript depends on.
  [[nodiscard]] const std::vector<std::filesystem::path>& paths() const { return paths_; }

  [[nodiscard]] std::unique_ptr<GreedyDecoder> load(const Compute& compute) const;
  /// The bytes of each token of text.
  [[nodiscard]] std::vector<std::string> vocabulary() const;

 private:
  nlohmann::json read(const std::string& file);

  ModelFiles files_;
  std::vector<std::filesystem::path> paths_;
  ModelConfig config_;
  GenerationConfig generation_;
  std::filesystem::path vocabulary_;
  Weights weights_{"", {}};  ///< Mapped, so a file that was cut short is found early.
};

}  // namespace sav
