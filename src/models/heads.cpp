#include "models/heads.h"

#include <numbers>

#include <ATen/ATen.h>

#include "core/fail.h"
#include "nn/values.h"

namespace sav {

LinearHead LinearHead::load(const Weights& weights) { return {weights.get("weight", {-1}), weights.get("bias", {1})}; }

void LinearHead::store(const std::string& scope, TensorMap& tensors) const {
  tensors[scope + ".weight"] = weight;
  tensors[scope + ".bias"] = bias;
}

at::Tensor ViewClassifier::inputs(const FrameFeatures& frames) {
  return unit_rows(frames.picture.unflatten(1, {2, -1})).flatten(1) / std::numbers::sqrt2;
}

at::Tensor ViewClassifier::subject_likeness(const FrameFeatures& frames) const {
  return unit_rows(frames.subject).mv(typical_subject);
}

ViewClassifier ViewClassifier::load(const Weights& model) {
  if (!is_in(model)) fail_in(model.source(), "has no view classifier; train it with `classifier`");
  return {LinearHead::load(model / "view"), model.get("view.typical_subject", {-1})};
}

void ViewClassifier::store(TensorMap& model) const {
  head.store("view", model);
  model["view.typical_subject"] = typical_subject;
}

at::Tensor SentenceClassifier::inputs(const at::Tensor& sentences) { return unit_rows(sentences); }

SentenceClassifier SentenceClassifier::load(const Weights& model) { return {LinearHead::load(model / "words")}; }

void SentenceClassifier::store(TensorMap& model) const { head.store("words", model); }

}  // namespace sav
