#pragma once

#include <string>
#include <vector>

#include "nn/weights.h"

namespace sav {

enum class SentenceKind {
  kTalk,     ///< To the viewer: a greeting, a plan, a goodbye.
  kStep,     ///< Tells or describes what the hands do.
  kLook,     ///< Points at something to see.
  kAside,    ///< A story, an opinion or a reason.
  kChatter,  ///< Not meant for the viewer.
  kForeign,  ///< Not English, which is all that the heads understand.
};

/// Tells what kind of sentence is spoken, and whether it is one that a summary of the procedure needs.
/// scripts/starter/sentences.py fits it.
class KindClassifier {
 public:
  static constexpr int64_t kKinds = 6;

  /// `weights` is a model's part "kinds".
  explicit KindClassifier(const Weights& weights);

  /// For one video's sentences in order, with their mean token states: [sentences, kKinds + 1]. The probabilities of
  /// the kinds come first, and then that of a key step.
  [[nodiscard]] at::Tensor probabilities(const std::vector<std::string>& texts, const at::Tensor& means) const;

 private:
  [[nodiscard]] at::Tensor stem_logits(const std::string& text) const;

  at::Tensor weight_, bias_;  ///< [kKinds + 1, width] and [kKinds + 1].
  std::vector<float> stems_;  ///< Rising. Each stands for the first four letters of a word, or of two neighbours.
  at::Tensor stem_weight_;    ///< [stems, kKinds + 1]
};

}  // namespace sav
