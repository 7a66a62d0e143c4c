#include "nn/frozen_linear.h"

#include <array>

#include <ATen/ATen.h>
#include <ATen/core/dispatch/Dispatcher.h>

#include "nn/x86/int16_layers.h"

namespace sav {
namespace {

/// A hint for the packed layout; any number of rows works.
constexpr int64_t kTypicalRows = 512;

/// LibTorch's private oneDNN operators, which have no installed header.
struct OneDnn {
  std::optional<c10::OperatorHandle> pack = find("mkldnn::_reorder_linear_weight", "");
  std::optional<c10::OperatorHandle> unary = find("mkldnn::_linear_pointwise", "");
  std::optional<c10::OperatorHandle> binary = find("mkldnn::_linear_pointwise", "binary");

  static std::optional<c10::OperatorHandle> find(const char* name, const char* overload) {
    return c10::Dispatcher::singleton().findSchema({name, overload});
  }

  [[nodiscard]] bool serves(const Compute& compute) const {
    const bool has_kernels = compute.dtype == c10::kFloat ? cpu_has_avx2() : cpu_has_bf16();
    return compute.device.is_cpu() && has_kernels && pack && unary && binary;
  }
};

const OneDnn& one_dnn() {
  static const OneDnn operators;
  return operators;
}

at::Tensor call(const c10::OperatorHandle& op, std::vector<c10::IValue> stack) {
  op.callBoxed(stack);
  return std::move(stack.front()).toTensor();
}

at::Tensor fused_by_one_dnn(const at::Tensor& input, const at::Tensor& packed_weight,
                            const std::optional<at::Tensor>& bias, AfterProduct after, const at::Tensor& other) {
  constexpr std::array kNames{"none", "gelu", "swish", "mul", "add"};
  const char* const name = kNames.at(static_cast<size_t>(after));
  if (other.defined()) return call(*one_dnn().binary, {input, other, packed_weight, bias, name});
  const c10::List<std::optional<at::Scalar>> no_parameters;
  return call(*one_dnn().unary, {input, packed_weight, bias, name, no_parameters, "none"});
}

}  // namespace

FrozenLinear::FrozenLinear(const at::Tensor& weight, const std::optional<at::Tensor>& bias, const Compute& compute) {
  if (bias) bias_ = bias->to(compute.device, compute.dtype).contiguous();
  if (compute.int16) {
    panels_ = pack_int16(weight);
    return;
  }
  weight_ = weight.to(compute.device, compute.dtype).contiguous();
  if (one_dnn().serves(compute)) weight_ = call(*one_dnn().pack, {weight_, kTypicalRows});
}

at::Tensor FrozenLinear::apply(const at::Tensor& input, AfterProduct after, const at::Tensor& other) const {
  using enum AfterProduct;
  if (panels_) return int16_linear(input, *panels_, bias_, after, other);
  if (uses_one_dnn()) return fused_by_one_dnn(input, weight_, bias_, after, other);
  if (after == kGelu && bias_ && weight_.scalar_type() != at::kFloat && !weight_.is_mps()) {
    return at::_addmm_activation(*bias_, input.reshape({-1, input.size(-1)}), weight_.t(), 1, 1, /*use_gelu=*/true)
        .unflatten(0, input.sizes().slice(0, input.dim() - 1));
  }
  at::Tensor result = at::linear(input, weight_, bias_);
  if (after == kGelu) return at::gelu(result);
  if (after == kSilu) return at::silu(result);
  if (after == kMultiply) return result.mul_(other);
  return after == kAdd ? result.add_(other) : result;
}

}  // namespace sav
