#include "encoders/llama.h"

#include <algorithm>
#include <numbers>

#include <ATen/ATen.h>
#include <c10/core/InferenceMode.h>

#include "core/fail.h"
#include "nn/transfer.h"

namespace sav {
namespace {

/// Refuses the variants of the architecture that are not written here.
int64_t supported_width(const ModelConfig& config) {
  config.require("model_type", "llama");
  config.require("hidden_act", "silu");
  config.require("attention_bias", false);
  config.require("mlp_bias", false);
  return config.size("hidden_size");
}

/// Llama 3.1 and later lower the low rotary frequencies, to reach a longer context.
at::Tensor llama3_rope_scaling(const at::Tensor& frequencies, const ModelConfig& rope) {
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
  if (rope.is("rope_type", "llama3")) return llama3_rope_scaling(frequencies, rope);
  rope.require("rope_type", "default");
  rope.require("type", "default");
  return frequencies;
}

}  // namespace

Llama::Llama(const ModelConfig& config, const Weights& weights, const Compute& compute)
    : source_(weights.source()),
      compute_(compute),
      width_(supported_width(config)),
      heads_(config.size("num_attention_heads")),
      key_heads_(config.has("num_key_value_heads") ? config.size("num_key_value_heads") : heads_),
      head_width_(config.has("head_dim") ? config.size("head_dim") : width_ / heads_),
      epsilon_(config.number("rms_norm_eps")),
      frequencies_(rotary_frequencies(config, head_width_).to(compute.device)) {
  const Weights model = weights.has("model.norm.weight") ? weights / "model" : weights;
  embeddings_ = model.get("embed_tokens.weight", {-1, width_});
  final_norm_ = Norm::rms(model / "norm", width_, epsilon_, compute);
  for (int64_t layer = 0; layer < config.size("num_hidden_layers"); ++layer) {
    blocks_.push_back(load_block(model / "layers" / std::to_string(layer), config.size("intermediate_size")));
  }
}

TransformerBlock Llama::load_block(const Weights& weights, int64_t hidden) const {
  const auto matrix = [&](const std::string& name, int64_t outputs, int64_t inputs) {
    return weights.get(name + "_proj.weight", {outputs, inputs});
  };
  const auto linear = [&](at::TensorList parts) { return FrozenLinear(at::cat(parts), std::nullopt, compute_); };
  const auto norm = [&](const std::string& name) { return Norm::rms(weights / name, width_, epsilon_, compute_); };
  const int64_t queries = heads_ * head_width_;
  const int64_t keys = key_heads_ * head_width_;
  return {{norm("input_layernorm"),
           linear({matrix("self_attn.q", queries, width_), matrix("self_attn.k", keys, width_),
                   matrix("self_attn.v", keys, width_)}),
           linear({matrix("self_attn.o", width_, queries)})},
          {norm("post_attention_layernorm"), linear({matrix("mlp.up", hidden, width_)}),
           linear({matrix("mlp.down", width_, hidden)}), Mlp::Activation::kSwiGlu,
           linear({matrix("mlp.gate", hidden, width_)})}};
}

std::vector<at::Tensor> Llama::states(const std::vector<std::vector<int64_t>>& sequences) const {
  const c10::InferenceMode inference;
  std::vector<int64_t> lengths(sequences.size());
  std::ranges::transform(sequences, lengths.begin(), std::ranges::ssize);
  at::Tensor states = embed(sequences);
  if (states.numel() > 0) {
    const Packing packing = pack(lengths);
    const auto attend_packed = [&](const at::Tensor& query_key_value) { return attend(query_key_value, packing); };
    for (const TransformerBlock& block : blocks_) states = block(states, attend_packed);
  }
  return final_norm_(states).cpu().to(at::kFloat).split_with_sizes(lengths);
}

/// [tokens, width]
at::Tensor Llama::embed(const std::vector<std::vector<int64_t>>& sequences) const {
  std::vector<int64_t> ids;
  for (const std::vector<int64_t>& sequence : sequences) ids.insert(ids.end(), sequence.begin(), sequence.end());
  if (std::ranges::any_of(ids, [&](int64_t id) { return id >= embeddings_.size(0); })) {
    fail("{}: the tokenizer has more tokens than the weights; check that its files belong together", source_);
  }
  return upload(at::embedding(embeddings_, at::tensor(ids)), compute_.device).to(compute_.dtype);
}

Llama::Packing Llama::pack(const std::vector<int64_t>& lengths) const {
  const int64_t longest = std::ranges::max(lengths);
  std::vector<int64_t> token_of_slot(lengths.size() * longest), slot_of_token;
  for (int64_t sequence = 0; sequence < std::ssize(lengths); ++sequence) {
    for (int64_t slot = sequence * longest; slot < sequence * longest + lengths[sequence]; ++slot) {
      token_of_slot[slot] = std::ssize(slot_of_token);
      slot_of_token.push_back(slot);
    }
  }
  const at::Tensor slots = upload(at::tensor(slot_of_token), compute_.device);
  const at::Tensor angles = at::outer(slots.remainder(longest).to(at::kFloat), frequencies_).unsqueeze(1);
  return {at::cat({angles.cos(), angles.cos()}, -1).to(compute_.dtype),
          at::cat({-angles.sin(), angles.sin()}, -1).to(compute_.dtype),
          upload(at::tensor(token_of_slot), compute_.device).view({-1, longest}), slots};
}

at::Tensor Llama::attend(const at::Tensor& query_key_value, const Packing& packing) const {
  // Rotates queries and keys in place: [tokens, query heads + key heads, head width].
  const at::Tensor turning = query_key_value.unflatten(1, {-1, head_width_}).narrow(1, 0, heads_ + key_heads_);
  const at::Tensor swapped = turning.roll(head_width_ / 2, -1);
  turning.mul_(packing.cosine).addcmul_(swapped, packing.sine);
  // Each [sequences, heads, longest, head width].
  const std::vector<at::Tensor> qkv = at::embedding(query_key_value, packing.token_of_slot)
                                          .unflatten(2, {-1, head_width_})
                                          .transpose(1, 2)
                                          .split_with_sizes({heads_, key_heads_, key_heads_}, 1);
  return at::scaled_dot_product_attention(qkv[0], qkv[1], qkv[2], /*attn_mask=*/std::nullopt, /*dropout_p=*/0,
                                          /*is_causal=*/true, /*scale=*/std::nullopt,
                                          /*enable_gqa=*/heads_ != key_heads_)
      .transpose(1, 2)
      .reshape({-1, heads_ * head_width_})
      .index_select(0, packing.slot_of_token);
}

}  // namespace sav
