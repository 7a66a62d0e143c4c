#include "encoders/dinov2.h"

#include <ATen/ATen.h>
#include <c10/core/InferenceMode.h>

#include "nn/transfer.h"

namespace sav {
namespace {

/// Refuses the variants of the architecture that are not written here.
int64_t supported_width(const ModelConfig& config) {
  config.require("model_type", "dinov2");
  config.require("hidden_act", "gelu");
  config.require("use_swiglu_ffn", false);
  return config.size("hidden_size");
}

/// The patch convolution as a linear layer over patches in [row, column, channel] order.
FrozenLinear load_patch_embedding(const Weights& weights, int64_t width, int64_t patch, const Compute& compute) {
  const at::Tensor kernel = weights.get("weight", {width, 3, patch, patch});
  return {kernel.permute({0, 2, 3, 1}).flatten(1), weights.get("bias", {width}), compute};
}

/// Folds a layer scale into the linear layer before it.
FrozenLinear load_scaled(const Weights& linear, const at::Tensor& scale, int64_t inputs, const Compute& compute) {
  const at::Tensor factor = scale.to(at::kFloat);
  return {linear.get("weight", {scale.size(0), inputs}) * factor.unsqueeze(1),
          linear.get("bias", {scale.size(0)}) * factor, compute};
}

}  // namespace

Dinov2::Dinov2(const ModelConfig& config, const Weights& weights, const Compute& compute)
    : compute_(compute),
      width_(supported_width(config)),
      heads_(config.size("num_attention_heads")),
      patch_pixels_(config.size("patch_size")),
      epsilon_(config.number("layer_norm_eps")),
      patch_embedding_(
          load_patch_embedding(weights / "embeddings.patch_embeddings.projection", width_, patch_pixels_, compute)),
      final_norm_(Norm::layer(weights / "layernorm", width_, epsilon_, compute)) {
  // ImageNet's statistics, repeated over a patch: a last dimension of 3 would defeat vector instructions.
  const at::Tensor mean = at::tensor({0.485F, 0.456F, 0.406F}).repeat(patch_pixels_ * patch_pixels_);
  const at::Tensor deviation = at::tensor({0.229F, 0.224F, 0.225F}).repeat(patch_pixels_ * patch_pixels_);
  pixel_shift_ = (-mean / deviation).to(compute.device);
  pixel_scale_ = (255 * deviation).reciprocal().to(compute.device);
  const int64_t side = config.size("image_size") / patch_pixels_;
  const at::Tensor positions = weights.get("embeddings.position_embeddings", {1, 1 + side * side, width_});
  class_token_ = (weights.get("embeddings.cls_token", {1, 1, width_}) + positions.narrow(1, 0, 1))
                     .to(compute.device, compute.dtype);
  trained_positions_ = positions.slice(1, 1).to(at::kFloat).view({1, side, side, width_}).permute({0, 3, 1, 2});
  for (int64_t layer = 0; layer < config.size("num_hidden_layers"); ++layer) {
    blocks_.push_back(load_block(weights / "encoder.layer" / std::to_string(layer)));
  }
}

TransformerBlock Dinov2::load_block(const Weights& weights) const {
  const auto norm = [&](const std::string& name) { return Norm::layer(weights / name, width_, epsilon_, compute_); };
  const auto scaled = [&](const std::string& linear, const std::string& scale, int64_t inputs) {
    return load_scaled(weights / linear, weights.get(scale + ".lambda1", {width_}), inputs, compute_);
  };
  const int64_t hidden = weights.get("mlp.fc1.weight", {-1, width_}).size(0);
  return {{norm("norm1"), load_joined(weights / "attention.attention", {"query", "key", "value"}, width_, compute_),
           scaled("attention.output.dense", "layer_scale1", width_)},
          {norm("norm2"), load_linear(weights / "mlp.fc1", hidden, width_, compute_),
           scaled("mlp.fc2", "layer_scale2", hidden)}};
}

at::Tensor Dinov2::tokens(const at::Tensor& pixels) const {
  const c10::InferenceMode inference;
  at::Tensor states = embed(pixels);
  for (const TransformerBlock& block : blocks_) states = block(states, heads_, /*causal=*/false);
  return final_norm_(states);
}

at::Tensor Dinov2::embed(const at::Tensor& pixels) const {
  const int64_t batch = pixels.size(0);
  const int64_t rows = pixels.size(1) / patch_pixels_;
  const int64_t columns = pixels.size(2) / patch_pixels_;
  // Bytes cross to the device; they are a quarter of the floats.
  const at::Tensor patches = upload(pixels, compute_.device)
                                 .reshape({batch, rows, patch_pixels_, columns, patch_pixels_ * 3})
                                 .transpose(2, 3)
                                 .reshape({batch, rows * columns, -1});
  const at::Tensor normalized = at::addcmul(pixel_shift_, patches.to(at::kFloat), pixel_scale_).to(compute_.dtype);
  return at::cat(
      {class_token_.expand({batch, 1, width_}), patch_embedding_(normalized) + patch_positions(rows, columns)}, 1);
}

at::Tensor Dinov2::patch_positions(int64_t rows, int64_t columns) const {
  const std::scoped_lock lock(positions_mutex_);
  at::Tensor& positions = positions_by_grid_[{rows, columns}];
  if (!positions.defined()) {
    positions = at::upsample_bicubic2d(trained_positions_, {rows, columns}, /*align_corners=*/false)
                    .flatten(2)
                    .transpose(1, 2)
                    .contiguous()
                    .to(compute_.device, compute_.dtype);
  }
  return positions;
}

}  // namespace sav
