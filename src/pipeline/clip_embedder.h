#pragma once

#include "encoders/clip.h"
#include "encoders/tokenizers/tokenizer.h"
#include "models/retrieval.h"
#include "pipeline/pretrained.h"
#include "pipeline/workbench.h"

namespace sav {

/// The model of `retrieval.encoder`, on the middle squares of frames that it decodes when asked.
class ClipEmbedder : public Embedder {
 public:
  explicit ClipEmbedder(const Workbench& bench);

  [[nodiscard]] const EncoderIdentity& identity() const { return identity_; }

  [[nodiscard]] at::Tensor frames(const Shoot& shoot, std::span<const CameraTime> frames) const override;
  [[nodiscard]] at::Tensor sentences(std::span<const std::string> sentences) const override;
  [[nodiscard]] double logit_scale() const override { return encoder_.logit_scale(); }

 private:
  Pretrained model_;
  std::unique_ptr<Tokenizer> tokenizer_;
  ClipEncoder encoder_;
  EncoderIdentity identity_;
};

}  // namespace sav
