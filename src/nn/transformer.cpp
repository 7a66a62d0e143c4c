#include "nn/transformer.h"

#include <ATen/ATen.h>

#include "nn/x86/attention_avx512.h"
#include "nn/x86/int16_layers.h"

namespace sav {

at::Tensor self_attention(const at::Tensor& query_key_value, int64_t heads, bool causal, bool int16) {
  if (!causal && int16) return int16_attention(query_key_value, heads);
  if (!causal && suits_avx512_attention(query_key_value, heads)) return avx512_attention(query_key_value, heads);
  // [3, batch, heads, tokens, head width]
  const at::Tensor qkv = query_key_value.unflatten(2, {3, heads, -1}).permute({2, 0, 3, 1, 4});
  return at::scaled_dot_product_attention(qkv[0], qkv[1], qkv[2], /*attn_mask=*/std::nullopt, /*dropout_p=*/0, causal)
      .transpose(1, 2)
      .flatten(2);
}

Norm Norm::rms(const Weights& weights, int64_t width, double epsilon, const Compute& compute) {
  return {weights.get("weight", {width}).to(compute.device, compute.dtype), {}, epsilon};
}

Norm Norm::layer(const Weights& weights, int64_t width, double epsilon, const Compute& compute) {
  Norm norm = rms(weights, width, epsilon, compute);
  norm.bias = weights.get("bias", {width}).to(compute.device, compute.dtype);
  return norm;
}

at::Tensor Norm::operator()(const at::Tensor& states) const {
  // Both take their statistics in fp32, whatever the input's type.
  return bias.defined() ? at::layer_norm(states, weight.sizes(), weight, bias, epsilon)
                        : at::rms_norm(states, weight.sizes(), weight, epsilon);
}

FrozenLinear load_linear(const Weights& weights, int64_t outputs, int64_t inputs, const Compute& compute) {
  const at::Tensor weight = weights.get("weight", {outputs, inputs});
  return {weight, weights.get("bias", {weight.size(0)}), compute};
}

FrozenLinear load_joined(const Weights& weights, const std::vector<std::string>& layers, int64_t width,
                         const Compute& compute) {
  std::vector<at::Tensor> matrices, biases;
  for (const std::string& layer : layers) {
    matrices.push_back(weights.get(layer + ".weight", {width, width}));
    biases.push_back(weights.get(layer + ".bias", {width}));
  }
  return {at::cat(matrices), at::cat(biases), compute};
}

at::Tensor Mlp::operator()(const at::Tensor& states) const {
  const at::Tensor input = norm(states);
  if (activation == Activation::kGelu) return out.add(in.gelu(input), states);
  if (activation == Activation::kSwiGlu) return out.add(in.multiply(input, gate->silu(input)), states);
  const at::Tensor hidden = in(input);
  return out.add((1.702 * hidden).sigmoid_().mul_(hidden), states);
}

at::Tensor TransformerBlock::operator()(const at::Tensor& states,
                                        const std::function<at::Tensor(const at::Tensor&)>& attend) const {
  return mlp(attention.out.add(attend(attention.in(attention.norm(states))), states));
}

at::Tensor TransformerBlock::operator()(const at::Tensor& states, int64_t heads, bool causal) const {
  return (*this)(states, [&](const at::Tensor& query_key_value) {
    return self_attention(query_key_value, heads, causal, attention.in.is_int16());
  });
}

}  // namespace sav
