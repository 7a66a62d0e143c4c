#pragma once

#include <optional>

#include <ATen/core/Tensor.h>

#include "nn/compute.h"

namespace sav {

/// A linear layer for inference. On a CPU it runs through oneDNN, with the weight packed once and the next operation
/// fused in; LibTorch's default is MKL, which has slow paths on AMD processors. Safe from several threads.
class FrozenLinear {
 public:
  /// `weight` [out, in], `bias` [out].
  FrozenLinear(const at::Tensor& weight, const std::optional<at::Tensor>& bias, const Compute& compute);

  /// [..., in] to [..., out].
  [[nodiscard]] at::Tensor operator()(const at::Tensor& input) const;
  /// The GELU of the result. It is exact, except in bf16 on a GPU, whose fused tanh form errs by under 0.0005.
  [[nodiscard]] at::Tensor gelu(const at::Tensor& input) const;
  /// The SiLU of the result.
  [[nodiscard]] at::Tensor silu(const at::Tensor& input) const;
  /// The result times `factor`.
  [[nodiscard]] at::Tensor multiply(const at::Tensor& input, const at::Tensor& factor) const;
  /// The result plus `residual`.
  [[nodiscard]] at::Tensor add(const at::Tensor& input, const at::Tensor& residual) const;

  [[nodiscard]] bool packed() const { return weight_.is_mkldnn(); }

 private:
  at::Tensor weight_;
  std::optional<at::Tensor> bias_;
};

}  // namespace sav
