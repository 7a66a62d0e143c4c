#pragma once

#include "analysis/pretrained.h"
#include "encoders/clip.h"
#include "encoders/tokenizers/tokenizer.h"
#include "features/embedder.h"

namespace sav {

/// A CLIP model, which looks at the middle squares of frames that it decodes when asked.
class CLIPEmbedder : public Embedder {
 public:
  CLIPEmbedder(const std::string& name_or_folder, const Compute& compute, const Cache& cache);

  [[nodiscard]] const EncoderIdentity& identity() const { return identity_; }

  [[nodiscard]] at::Tensor frames(const Shoot& shoot, std::span<const CameraTime> frames) const override;
  [[nodiscard]] at::Tensor sentences(std::span<const std::string> sentences) const override;
  [[nodiscard]] double logit_scale() const override { return encoder_.logit_scale(); }

 private:
  Pretrained model_;
  std::unique_ptr<Tokenizer> tokenizer_;
  CLIPEncoder encoder_;
  EncoderIdentity identity_;
};

}  // namespace sav
