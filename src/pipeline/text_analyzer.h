#pragma once

#include <memory>
#include <string>
#include <vector>

#include "encoders/llama.h"
#include "encoders/tokenizers/tokenizer.h"
#include "narration/narration.h"
#include "nn/speech_features.h"
#include "pipeline/pretrained.h"
#include "pipeline/workbench.h"

namespace sav {

struct AnalyzedSpeech {
  SpeechFeatures features;
  std::filesystem::path entry;  ///< The file in the store that holds `features.states`, as "states".
};

/// Gives the features of sentences: from the store, or else by encoding them into it.
class TextAnalyzer {
 public:
  /// Fetches the encoder, but loads it only for text that is not in the store.
  explicit TextAnalyzer(const Workbench& bench);

  [[nodiscard]] const EncoderIdentity& identity() const { return identity_; }

  /// With `text.sentences`, regroups the narration into sentences first. It must not be empty.
  AnalyzedSpeech analyze(const Narration& narration);
  /// Gives no spans. There must be at least one sentence, and none empty.
  AnalyzedSpeech analyze(const std::vector<std::string>& sentences);

 private:
  at::Tensor encode(const std::vector<std::vector<int64_t>>& sequences, const std::vector<int64_t>& first_rows);

  Compute compute_;
  int max_tokens_;
  bool sentences_, plain_words_, per_token_;
  Pretrained model_;
  std::unique_ptr<Tokenizer> tokenizer_;
  EncoderIdentity identity_;
  Shelf shelf_;
  std::optional<Llama> encoder_;
};

}  // namespace sav
