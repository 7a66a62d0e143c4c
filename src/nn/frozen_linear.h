#pragma once

#include <memory>
#include <optional>

#include <ATen/core/Tensor.h>

#include "nn/after_product.h"
#include "nn/compute.h"

namespace sav {

struct Int16Panels;

/// A linear layer for inference. On a CPU it runs in int16 or through oneDNN, with the weight packed once and the next
/// operation fused in; LibTorch's default is MKL, which has slow paths on AMD processors. Safe from several threads.
class FrozenLinear {
 public:
  /// `weight` [out, in], `bias` [out].
  FrozenLinear(const at::Tensor& weight, const std::optional<at::Tensor>& bias, const Compute& compute);

  /// [..., in] to [..., out].
  [[nodiscard]] at::Tensor operator()(const at::Tensor& input) const { return apply(input, AfterProduct::kNothing); }
  /// The GELU of the result. It is exact, except in bf16 on a GPU, whose fused tanh form errs by under 0.0005.
  [[nodiscard]] at::Tensor gelu(const at::Tensor& input) const { return apply(input, AfterProduct::kGelu); }
  /// The SiLU of the result.
  [[nodiscard]] at::Tensor silu(const at::Tensor& input) const { return apply(input, AfterProduct::kSilu); }
  /// The result times `factor`.
  [[nodiscard]] at::Tensor multiply(const at::Tensor& input, const at::Tensor& factor) const {
    return apply(input, AfterProduct::kMultiply, factor);
  }
  /// The result plus `residual`.
  [[nodiscard]] at::Tensor add(const at::Tensor& input, const at::Tensor& residual) const {
    return apply(input, AfterProduct::kAdd, residual);
  }

  [[nodiscard]] bool is_int16() const { return panels_ != nullptr; }
  [[nodiscard]] bool uses_one_dnn() const { return weight_.defined() && weight_.is_mkldnn(); }

 private:
  [[nodiscard]] at::Tensor apply(const at::Tensor& input, AfterProduct after, const at::Tensor& other = {}) const;

  std::shared_ptr<const Int16Panels> panels_;
  at::Tensor weight_;  ///< Undefined in int16.
  std::optional<at::Tensor> bias_;
};

}  // namespace sav
