#pragma once

#include <vector>

#include "encoders/model_config.h"
#include "nn/transformer.h"

namespace sav {

/// The frozen CLIP, from weights in the layout of transformers. Embeddings have length 1, and are in fp32 on the CPU.
class CLIPEncoder {
 public:
  CLIPEncoder(const ModelConfig& config, const Weights& weights, const Compute& compute);

  /// The side of the square pictures that it takes.
  [[nodiscard]] int side_pixels() const { return static_cast<int>(side_pixels_); }
  /// Turns a cosine into a logit.
  [[nodiscard]] double logit_scale() const { return logit_scale_; }

  /// `pixels` [pictures, side, side, 3] is RGB in bytes.
  [[nodiscard]] at::Tensor pictures(const at::Tensor& pixels) const;
  /// Each sequence ends with the end token, which it keeps if it has to be cut short.
  [[nodiscard]] at::Tensor texts(const std::vector<std::vector<int64_t>>& sequences) const;

 private:
  /// The transformer of one modality.
  struct Tower {
    int64_t heads;
    at::Tensor positions;  ///< [tokens, width]
    std::vector<TransformerBlock> blocks;
    Norm final_norm;
    FrozenLinear projection;

    [[nodiscard]] at::Tensor run(at::Tensor states, bool causal) const;
    [[nodiscard]] at::Tensor project(const at::Tensor& pooled) const;
  };

  [[nodiscard]] Tower load_tower(const ModelConfig& config, int64_t usual_heads, const Weights& weights,
                                 const std::string& final_norm, const Weights& projection) const;

  std::string source_;
  Compute compute_;
  Tower vision_, text_;
  at::Tensor patch_kernel_, class_token_, token_embeddings_;
  Norm vision_input_norm_;
  int64_t side_pixels_;
  double logit_scale_;
};

}  // namespace sav
