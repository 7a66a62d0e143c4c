#pragma once

#include <memory>
#include <string>
#include <vector>

#include "analysis/context.h"
#include "analysis/pretrained.h"
#include "encoders/encoder.h"
#include "encoders/tokenizers/tokenizer.h"
#include "features/narration_features.h"
#include "narration/narration.h"

namespace sav {

struct AnalyzedNarration {
  NarrationFeatures features;
  std::filesystem::path entry;  ///< The file in the cache that holds `features.states`, as "states".
};

/// Gives the features of sentences: from the cache, or else by encoding them into it.
class TextAnalyzer {
 public:
  /// Fetches the encoder, but loads it only for text that is not in the cache.
  explicit TextAnalyzer(const AnalysisContext& context);

  [[nodiscard]] const EncoderIdentity& identity() const { return identity_; }

  /// `narration` must not be empty.
  AnalyzedNarration analyze(const Narration& narration);
  /// Gives no spans. There must be at least one sentence, and none empty.
  AnalyzedNarration analyze(const std::vector<std::string>& sentences);

 private:
  at::Tensor encode(const std::vector<std::vector<int64_t>>& sequences, const std::vector<int64_t>& first_rows);

  Compute compute_;
  TextOptions options_;
  Pretrained model_;
  EncoderLoader<TextEncoder> load_;
  std::unique_ptr<Tokenizer> tokenizer_;
  EncoderIdentity identity_;
  CacheFolder folder_;
  std::unique_ptr<TextEncoder> encoder_;
};

}  // namespace sav
