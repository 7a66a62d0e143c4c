#pragma once

#include <vector>

#include "encoders/encoder.h"
#include "nn/transformer.h"

namespace sav {

/// A frozen Llama without its language-model head, from weights in the layout of transformers. Covers Llama 2, Llama 3
/// and SmolLM2. A batch is padded for attention only.
class Llama : public TextEncoder {
 public:
  Llama(const ModelConfig& config, const Weights& weights, const Compute& compute);

  [[nodiscard]] const Compute& compute() const override { return compute_; }
  [[nodiscard]] int64_t width() const override { return width_; }
  [[nodiscard]] std::vector<at::Tensor> states(const std::vector<std::vector<int64_t>>& sequences) const override;

 private:
  /// A batch's tokens, one sequence after another.
  struct Packing {
    at::Tensor cosine, sine;   ///< Of each token's rotation, [tokens, 1, head width]. The sine's first half is negated.
    at::Tensor token_of_slot;  ///< [sequences, longest]: pads on the right, where causal attention needs no mask.
    at::Tensor slot_of_token;  ///< [tokens]
  };

  [[nodiscard]] TransformerBlock load_block(const Weights& weights, int64_t hidden) const;
  [[nodiscard]] at::Tensor embed(const std::vector<std::vector<int64_t>>& sequences) const;
  [[nodiscard]] Packing pack(const std::vector<int64_t>& lengths) const;
  [[nodiscard]] at::Tensor attend(const at::Tensor& query_key_value, const Packing& packing) const;

  std::string source_;
  Compute compute_;
  int64_t width_, heads_, key_heads_, head_width_;
  double epsilon_;
  at::Tensor frequencies_;  ///< [head width / 2], radians per token, fp32.
  at::Tensor embeddings_;   ///< [vocabulary, width], left in the mapped file since few rows are ever read.
  std::vector<TransformerBlock> blocks_;
  Norm final_norm_;
};

}  // namespace sav
