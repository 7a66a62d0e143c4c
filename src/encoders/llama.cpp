#include "encoders/llama.h"

#include <algorithm>
#include <numbers>

#include <ATen/ATen.h>
#include <c10/core/InferenceMode.h>

#include "core/fail.h"

namespace sav {
namespace {

/// Refuses the variants of the architecture that are not written here.
int64_t supported_llama_width(const ModelConfig& config) {
  config.require("model_type", "llama");
  config.require("hidden_act", "silu");
  config.require("attention_bias", false);
  config.require("mlp_bias", false);
  return config.size("hidden_size");
}

/// Llama 3.1 and later slow the long waves down to stretch the context.
at::Tensor stretch_long_waves(const at::Tensor& frequencies, const ModelConfig& rope) {
  const double low = rope.number("low_freq_factor");
  const at::Tensor turns = frequencies * rope.number("original_max_position_embeddings") / (2 * std::numbers::pi);
  const at::Tensor kept = ((turns - low) / (rope.number("high_freq_factor") - low)).clamp(0, 1);
  return at::lerp(frequencies / rope.number("factor"), frequencies, kept);
}

at::Tensor rotary_frequencies(const ModelConfig& config, int64_t head_width) {
  // transformers 5 moved these values into rope_parameters.
  const ModelConfig rope = config.section(config.has("rope_parameters") ? "rope_parameters" : "rope_scaling");
  const ModelConfig& holder = rope.has("rope_theta") ? rope : config;
  const double base = holder.has("rope_theta") ? holder.number("rope_theta") : 10000;
  at::Tensor frequencies = at::pow(base, at::arange(0, head_width, 2, at::kFloat) / head_width).reciprocal();
  if (rope.is("rope_type", "llama3")) return stretch_long_waves(frequencies, rope);
  rope.require("rope_type", "default");
  rope.require("type", "default");
  return frequencies;
}

}  // namespace

Llama::Llama(const ModelConfig& config, const Weights& weights, const Compute& compute)
    : source_(weights.source()),
      compute_(compute),
      width_(supported_llama_width(config)),
      heads_(config.size("num_attention_heads")),
      key_heads_(config.has("num_key_value_heads") ? config.size("num_key_value_heads") : heads_),
      head_width_(config.has("head_dim") ? config.size("head_dim") : width_ / heads_),
      epsilon_(config.number("rms_norm_eps")),
      frequencies_(rotary_frequencies(config, head_width_).to(compute.device)) {
  const Weights model = weights.has("model.norm.weight") ? weights / "model" : weights;
  embeddings_ = model.get("embed_tokens.weight", {-1, width_});
  final_norm_ = model.get("norm.weight", {width_}).to(compute.device, compute.dtype);
  for (int64_t layer = 0; layer < config.size("num_hidden_layers"); ++layer) {
    blocks_.push_back(load_block(model / "layers" / std::to_string(layer), config.size("intermediate_size")));
  }
}

Llama::Block Llama::load_block(const Weights& weights, int64_t hidden) const {
  const auto matrix = [&](const std::string& name, int64_t outputs, int64_t inputs) {
    return weights.get(name + "_proj.weight", {outputs, inputs});
  };
  const auto linear = [&](at::TensorList parts) { return FrozenLinear(at::cat(parts), std::nullopt, compute_); };
  const auto norm = [&](const std::string& name) {
    return weights.get(name + ".weight", {width_}).to(compute_.device, compute_.dtype);
  };
  const int64_t queries = heads_ * head_width_;
  const int64_t keys = key_heads_ * head_width_;
  return {
      .attention_norm = norm("input_layernorm"),
      .query_key_value = linear({matrix("self_attn.q", queries, width_), matrix("self_attn.k", keys, width_),
                                 matrix("self_attn.v", keys, width_)}),
      .attention_out = linear({matrix("self_attn.o", width_, queries)}),
      .mlp_norm = norm("post_attention_layernorm"),
      .gate_up = linear({matrix("mlp.gate", hidden, width_), matrix("mlp.up", hidden, width_)}),
      .down = linear({matrix("mlp.down", width_, hidden)}),
  };
}

std::vector<at::Tensor> Llama::states(const std::vector<std::vector<int64_t>>& sequences) const {
  const c10::InferenceMode inference;
  at::Tensor states = embed(sequences);
  const Rotation turn = rotation(states.size(1));
  for (const Block& block : blocks_) {
    const at::Tensor attended = attend(block.query_key_value(normalize(states, block.attention_norm)), turn);
    states = block.attention_out.add(attended, states);
    const std::vector<at::Tensor> gate_up = block.gate_up(normalize(states, block.mlp_norm)).chunk(2, -1);
    states = block.down.add(at::silu(gate_up[0]).mul_(gate_up[1]), states);
  }
  states = normalize(states, final_norm_).to(at::kCPU, at::kFloat);

  std::vector<at::Tensor> unpadded = states.unbind();
  for (size_t i = 0; i < sequences.size(); ++i) unpadded[i] = unpadded[i].narrow(0, 0, std::ssize(sequences[i]));
  return unpadded;
}

/// Pads on the right, where causal attention keeps the padding from every real token without a mask.
at::Tensor Llama::embed(const std::vector<std::vector<int64_t>>& sequences) const {
  int64_t longest = 1;
  for (const std::vector<int64_t>& sequence : sequences) longest = std::max(longest, std::ssize(sequence));
  const at::Tensor ids = at::zeros({std::ssize(sequences), longest}, at::kLong);
  for (size_t i = 0; i < sequences.size(); ++i) std::ranges::copy(sequences[i], ids.data_ptr<int64_t>() + i * longest);
  if (ids.ge(embeddings_.size(0)).any().item<bool>()) {
    fail("{}: the tokenizer has more tokens than the weights; check that its files belong together", source_);
  }
  return at::embedding(embeddings_, ids).to(compute_.device, compute_.dtype);
}

Llama::Rotation Llama::rotation(int64_t tokens) const {
  const at::Tensor angles = at::outer(at::arange(tokens, frequencies_.options()), frequencies_).unsqueeze(1);
  return {at::cat({angles.cos(), angles.cos()}, -1).to(compute_.dtype),
          at::cat({-angles.sin(), angles.sin()}, -1).to(compute_.dtype)};
}

at::Tensor Llama::attend(const at::Tensor& query_key_value, const Rotation& rotation) const {
  // [batch, tokens, query heads + key heads + value heads, head width]
  const at::Tensor heads = query_key_value.unflatten(2, {-1, head_width_});
  const at::Tensor plain = heads.narrow(2, 0, heads_ + key_heads_);
  const at::Tensor rotated = (plain * rotation.cosine).addcmul_(plain.roll(head_width_ / 2, -1), rotation.sine);
  const at::Tensor query = rotated.narrow(2, 0, heads_).transpose(1, 2);
  const at::Tensor key = rotated.narrow(2, heads_, key_heads_).transpose(1, 2);
  const at::Tensor value = heads.narrow(2, heads_ + key_heads_, key_heads_).transpose(1, 2);
  return at::scaled_dot_product_attention(query, key, value, /*attn_mask=*/std::nullopt, /*dropout_p=*/0,
                                          /*is_causal=*/true, /*scale=*/std::nullopt,
                                          /*enable_gqa=*/heads_ != key_heads_)
      .transpose(1, 2)
      .flatten(2);
}

/// rms_norm takes its statistics in fp32 whatever the input's type.
at::Tensor Llama::normalize(const at::Tensor& states, const at::Tensor& weight) const {
  return at::rms_norm(states, {width_}, weight, epsilon_);
}

}  // namespace sav
