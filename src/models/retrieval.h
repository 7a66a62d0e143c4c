#pragma once

#include <span>

#include "corpus/recording.h"
#include "models/baselines.h"

namespace sav {

struct CameraTime {
  int camera = 0;
  Time time{};  ///< On the shoot's clock.
  auto operator<=>(const CameraTime&) const = default;
};

/// Gives CLIP's embeddings, [count, width] with rows of length 1. It is never asked for none.
class Embedder {
 public:
  virtual ~Embedder() = default;
  [[nodiscard]] virtual at::Tensor frames(const Shoot& shoot, std::span<const CameraTime> frames) const = 0;
  [[nodiscard]] virtual at::Tensor sentences(std::span<const std::string> sentences) const = 0;
  /// Turns a cosine into a logit.
  [[nodiscard]] virtual double logit_scale() const = 0;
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
  Time narration_span{};  ///< An older sentence is not the last words.
};

/// About `size` samples of `training`, drawn evenly. Those that lack the input are left out.
RetrievalBank gather_bank(const Recordings& training, int64_t size, uint64_t seed, const Embedder& embedder,
                          const RetrievalOptions& options);

/// The paper's Retrieval-F, -N or -N': the label of the nearest sample in the bank, or 0.5 without the input.
NamedScorer retrieval_baseline(RetrievalBank bank, const Embedder& embedder, const RetrievalOptions& options);

/// The paper's CLIP-ViewSelect: leans to the candidate whose frames are more like the next narration; 0.5 without one.
NamedScorer view_select_baseline(const Embedder& embedder, Time ahead);

}  // namespace sav
