#pragma once

#include "features/embedder.h"
#include "samples/labelled_shoot.h"
#include "scoring/scorer_factory.h"

namespace sav {

/// The settings that all of these baselines share.
struct RetrievalSettings {
  std::string encoder;  ///< A CLIP model's hub name or folder. Empty for the corpus's own features.
  int samples = 0;      ///< The size of a bank.
};

/// The input by which samples are compared.
enum class RetrievalInput { kLastFrame, kLastWords, kNextWords };

/// Training samples that lend their labels.
struct RetrievalBank {
  at::Tensor embeddings;  ///< [samples, width]
  at::Tensor p_ego;       ///< [samples], 0 or 1.
};

struct RetrievalOptions {
  RetrievalInput input = RetrievalInput::kLastFrame;
  Time ahead{};
  Time narration_span{};               ///< An older sentence is not the last words.
  const Embedder* embedder = nullptr;  ///< It must outlive its use. If null, the shoots' own features are compared.
};

/// About `size` samples of `training`, drawn evenly. Those that lack the input are left out.
RetrievalBank gather_bank(const ShootSet& training, int64_t size, uint64_t seed, const RetrievalOptions& options);

/// The paper's Retrieval-F, -N or -N': the label of the nearest sample in the bank, or 0.5 without the input.
ScorerFactory retrieval_baseline(RetrievalBank bank, const RetrievalOptions& options);

/// The paper's CLIP-ViewSelect: leans to the candidate whose frames are more like the next narration; 0.5 without one.
ScorerFactory view_select_baseline(const Embedder& embedder, Time ahead);

}  // namespace sav
