#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include <ATen/core/Tensor.h>

#include "nn/frozen_linear.h"
#include "nn/weights.h"

namespace sav {

/// For inference. From queries, keys and values side by side, [batch, tokens, 3 * width], to [batch, tokens, width].
at::Tensor self_attention(const at::Tensor& query_key_value, int64_t heads, bool causal, bool int16);

/// Layer normalisation or, without a bias, RMS normalisation.
struct Norm {
  at::Tensor weight, bias;  ///< [width]
  double epsilon = 1e-5;

  static Norm layer(const Weights& weights, int64_t width, double epsilon, const Compute& compute);
  static Norm rms(const Weights& weights, int64_t width, double epsilon, const Compute& compute);
  [[nodiscard]] at::Tensor operator()(const at::Tensor& states) const;
};

/// From the tensors "weight" and "bias". A size of -1 matches any.
FrozenLinear load_linear(const Weights& weights, int64_t outputs, int64_t inputs, const Compute& compute);

/// Several square layers as one, whose outputs lie side by side.
FrozenLinear load_joined(const Weights& weights, const std::vector<std::string>& layers, int64_t width,
                         const Compute& compute);

/// The weights around an attention. `in` gives its queries, keys and values side by side.
struct AttentionLayers {
  Norm norm;
  FrozenLinear in, out;
};

/// The feed-forward half of a block.
struct Mlp {
  enum class Activation { kGelu, kQuickGelu, kSwiGlu };

  Norm norm;
  FrozenLinear in, out;
  Activation activation = Activation::kGelu;
  std::optional<FrozenLinear> gate;  ///< Only for SwiGLU.

  /// Adds its result to `states`.
  [[nodiscard]] at::Tensor operator()(const at::Tensor& states) const;
};

/// A frozen pre-norm transformer block, which every pretrained encoder is made of. Safe from several threads.
struct TransformerBlock {
  AttentionLayers attention;
  Mlp mlp;

  /// `attend` turns [..., queries, keys and values] into [..., width].
  [[nodiscard]] at::Tensor operator()(const at::Tensor& states,
                                      const std::function<at::Tensor(const at::Tensor&)>& attend) const;
  /// With plain self-attention over `states` [batch, tokens, width].
  [[nodiscard]] at::Tensor operator()(const at::Tensor& states, int64_t heads, bool causal) const;
};

}  // namespace sav
