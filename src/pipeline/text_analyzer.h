#pragma once

#include <memory>
#include <string>
#include <vector>

#include "encoders/llama.h"
#include "encoders/tokenizers/tokenizer.h"
#include "pipeline/pretrained.h"
#include "pipeline/workbench.h"

namespace sav {

/// Gives the features of sentences: from the store, or else by encoding them into it.
class TextAnalyzer {
 public:
  /// Fetches the encoder, but loads it only for text that is not in the store. `bench` must outlive this.
  explicit TextAnalyzer(const Workbench& bench);

  [[nodiscard]] const EncoderIdentity& identity() const { return identity_; }

  /// Each sentence's mean token state, [sentences, width], half. There must be at least one sentence.
  at::Tensor analyze(const std::vector<std::string>& sentences);

 private:
  const FeatureStore& store_;
  Compute compute_;
  int max_tokens_;
  Pretrained model_;
  std::unique_ptr<Tokenizer> tokenizer_;
  EncoderIdentity identity_;
  std::optional<Llama> encoder_;
};

}  // namespace sav
