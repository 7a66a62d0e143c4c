#pragma once

#include <string>

#include "features/frame_features.h"
#include "nn/weights.h"

namespace sav {

/// Logistic regression on frozen features.
struct LinearHead {
  at::Tensor weight;  ///< [width]
  at::Tensor bias;    ///< [1]

  /// `inputs` [rows, width] to log-odds, [rows].
  [[nodiscard]] at::Tensor logits(const at::Tensor& inputs) const { return inputs.mv(weight).add(bias); }

  static LinearHead load(const Weights& weights);
  void store(const std::string& scope, TensorMap& tensors) const;
};

/// Tells close-ups from wide shots, and knows what the moving part of a well-chosen shot looks like.
struct ViewClassifier {
  LinearHead head;
  /// [width], length 1: the mean subject of the training clips, which is mostly hands and faces. Zero if they were all
  /// stills.
  at::Tensor typical_subject;

  /// [frames, 2 * width], with the [CLS] token and the patch mean weighing the same.
  static at::Tensor inputs(const FrameFeatures& frames);

  [[nodiscard]] at::Tensor logits(const FrameFeatures& frames) const { return head.logits(inputs(frames)); }
  /// [frames], a cosine: high for working hands or a face; lower for a back, a distant figure or an empty room.
  [[nodiscard]] at::Tensor subject_likeness(const FrameFeatures& frames) const;

  static bool is_in(const Weights& model) { return model.has("view.weight"); }
  /// A model that has none is an Error.
  static ViewClassifier load(const Weights& model);
  void store(TensorMap& model) const;
};

/// Tells whether a sentence calls for a close-up.
struct SentenceClassifier {
  LinearHead head;

  /// From the mean token states of sentences, [sentences, width].
  static at::Tensor inputs(const at::Tensor& sentences);

  [[nodiscard]] at::Tensor logits(const at::Tensor& sentences) const { return head.logits(inputs(sentences)); }

  static SentenceClassifier load(const Weights& model);
  void store(TensorMap& model) const;
};

}  // namespace sav
