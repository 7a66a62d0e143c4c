#include "encoders/clip.h"

#include <algorithm>
#include <cmath>

#include <ATen/ATen.h>
#include <c10/core/InferenceMode.h>

#include "core/fail.h"
#include "nn/values.h"

namespace sav {
namespace {

constexpr double kEpsilon = 1e-5;
/// A config.json leaves out what is as in ViT-B.
constexpr int64_t kUsualVisionHeads = 12, kUsualTextHeads = 8;

}  // namespace

CLIPEncoder::CLIPEncoder(const ModelConfig& config, const Weights& weights, const Compute& compute)
    : source_(weights.source()),
      compute_(compute),
      vision_(load_tower(config.section("vision_config"), kUsualVisionHeads, weights / "vision_model", "post_layernorm",
                         weights / "visual_projection")),
      text_(load_tower(config.section("text_config"), kUsualTextHeads, weights / "text_model", "final_layer_norm",
                       weights / "text_projection")),
      logit_scale_(weights.get("logit_scale", {}).exp().item<double>()) {
  const int64_t width = vision_.positions.size(1);
  const Weights embeddings = weights / "vision_model.embeddings";
  patch_kernel_ = embeddings.get("patch_embedding.weight", {width, 3, -1, -1}).to(compute.device, compute.dtype);
  class_token_ = embeddings.get("class_embedding", {width}).to(compute.device, compute.dtype);
  vision_input_norm_ = Norm::layer(weights / "vision_model.pre_layrnorm", width, kEpsilon, compute);  // Sic.
  side_pixels_ = std::lround(std::sqrt(vision_.positions.size(0) - 1)) * patch_kernel_.size(2);
  token_embeddings_ = weights.get("text_model.embeddings.token_embedding.weight", {-1, text_.positions.size(1)});
}

CLIPEncoder::Tower CLIPEncoder::load_tower(const ModelConfig& config, int64_t usual_heads, const Weights& weights,
                                           const std::string& final_norm, const Weights& projection) const {
  const bool exact_gelu = config.is("hidden_act", "gelu");
  if (!exact_gelu) config.require("hidden_act", "quick_gelu");
  config.require("layer_norm_eps", kEpsilon);
  const at::Tensor positions = weights.get("embeddings.position_embedding.weight", {-1, -1});
  const int64_t width = positions.size(1);
  const auto norm = [&](const Weights& layer) { return Norm::layer(layer, width, kEpsilon, compute_); };
  Tower tower{.heads = config.has("num_attention_heads") ? config.size("num_attention_heads") : usual_heads,
              .positions = positions.to(compute_.device, compute_.dtype),
              .final_norm = norm(weights / final_norm),
              .projection = {projection.get("weight", {-1, width}), std::nullopt, compute_}};
  for (int index = 0; index == 0 || weights.has(fmt::format("encoder.layers.{}.mlp.fc1.weight", index)); ++index) {
    const Weights layer = weights / "encoder.layers" / std::to_string(index);
    const int64_t hidden = layer.get("mlp.fc1.bias", {-1}).size(0);
    tower.blocks.push_back({{norm(layer / "layer_norm1"),
                             load_joined(layer / "self_attn", {"q_proj", "k_proj", "v_proj"}, width, compute_),
                             load_linear(layer / "self_attn.out_proj", width, width, compute_)},
                            {norm(layer / "layer_norm2"), load_linear(layer / "mlp.fc1", hidden, width, compute_),
                             load_linear(layer / "mlp.fc2", width, hidden, compute_),
                             exact_gelu ? Mlp::Activation::kGelu : Mlp::Activation::kQuickGelu}});
  }
  return tower;
}

at::Tensor CLIPEncoder::Tower::run(at::Tensor states, bool causal) const {
  for (const TransformerBlock& block : blocks) states = block(states, heads, causal);
  return states;
}

at::Tensor CLIPEncoder::Tower::project(const at::Tensor& pooled) const {
  return unit_rows(projection(final_norm(pooled))).cpu();
}

at::Tensor CLIPEncoder::pictures(const at::Tensor& pixels) const {
  const c10::InferenceMode inference;
  const at::Tensor mean = at::tensor({0.48145466F, 0.4578275F, 0.40821073F}).to(compute_.device);
  const at::Tensor deviation = at::tensor({0.26862954F, 0.26130258F, 0.27577711F}).to(compute_.device);
  const at::Tensor input = ((pixels.to(compute_.device) / 255 - mean) / deviation).permute({0, 3, 1, 2});
  const at::Tensor patches =
      at::conv2d(input.to(compute_.dtype), patch_kernel_, {}, patch_kernel_.size(2)).flatten(2).transpose(1, 2);
  const at::Tensor tokens = at::cat({class_token_.expand({pixels.size(0), 1, -1}), patches}, 1) + vision_.positions;
  return vision_.project(vision_.run(vision_input_norm_(tokens), /*causal=*/false).select(1, 0));
}

at::Tensor CLIPEncoder::texts(const std::vector<std::vector<int64_t>>& sequences) const {
  const c10::InferenceMode inference;
  const int64_t count = std::ssize(sequences);
  const int64_t longest =
      std::min<int64_t>(text_.positions.size(0), std::ssize(std::ranges::max(sequences, {}, std::ranges::size)));
  // Causal attention keeps the padding on the right from every real token.
  const at::Tensor ids = at::zeros({count, longest}, at::kLong);
  std::vector<int64_t> ends(count);
  for (int64_t i = 0; i < count; ++i) {
    const int64_t last = std::min<int64_t>(longest, std::ssize(sequences[i])) - 1;
    *std::copy_n(sequences[i].begin(), last, ids.data_ptr<int64_t>() + i * longest) = sequences[i].back();
    ends[i] = i * longest + last;
  }
  if (ids.ge(token_embeddings_.size(0)).any().item<bool>()) {
    fail("{}: the tokenizer has more tokens than the weights; check that its files belong together", source_);
  }
  const at::Tensor tokens =
      at::embedding(token_embeddings_, ids).to(compute_.device, compute_.dtype) + text_.positions.slice(0, 0, longest);
  const at::Tensor states = text_.run(tokens, /*causal=*/true).flatten(0, 1);
  return text_.project(states.index_select(0, at::tensor(ends).to(compute_.device)));
}

}  // namespace sav
