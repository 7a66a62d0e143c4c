#include "support/generated_models.h"

#include <cmath>

#include <ATen/ATen.h>
#include <fmt/format.h>

namespace sav::testing {
namespace {

at::Tensor matrix(int64_t outputs, int64_t inputs) { return at::randn({outputs, inputs}) / std::sqrt(inputs); }

at::Tensor near(double value, int64_t width) { return value + 0.1 * at::randn({width}); }

}  // namespace

GeneratedModel generate_dinov2(int64_t width, int64_t heads, int64_t layers) {
  constexpr int64_t kPatch = 14;
  constexpr int64_t kSide = 8;
  at::manual_seed(1);
  TensorMap tensors{{"embeddings.cls_token", at::randn({1, 1, width})},
                    {"embeddings.position_embeddings", at::randn({1, 1 + kSide * kSide, width})}};
  const auto add = [&](const std::string& name, const at::Tensor& weight) {
    tensors[name + ".weight"] = weight;
    tensors[name + ".bias"] = near(0, weight.size(0));
  };
  add("embeddings.patch_embeddings.projection", matrix(width, 3 * kPatch * kPatch).view({width, 3, kPatch, kPatch}));
  add("layernorm", near(1, width));
  for (int64_t layer = 0; layer < layers; ++layer) {
    const std::string block = fmt::format("encoder.layer.{}.", layer);
    for (const char* name : {"attention.query", "attention.key", "attention.value", "output.dense"}) {
      add(block + "attention." + name, matrix(width, width));
    }
    add(block + "mlp.fc1", matrix(4 * width, width));
    add(block + "mlp.fc2", matrix(width, 4 * width));
    for (const char* name : {"norm1", "norm2"}) add(block + name, near(1, width));
    for (const char* name : {"layer_scale1.lambda1", "layer_scale2.lambda1"}) tensors[block + name] = near(0.5, width);
  }
  return {{"generated",
           {{"model_type", "dinov2"},
            {"hidden_size", width},
            {"num_attention_heads", heads},
            {"num_hidden_layers", layers},
            {"patch_size", kPatch},
            {"image_size", kPatch * kSide},
            {"layer_norm_eps", 1e-6}}},
          {"generated", tensors}};
}

GeneratedModel generate_llama(int64_t width, int64_t heads, int64_t layers, int64_t hidden) {
  at::manual_seed(2);
  TensorMap tensors{{"model.embed_tokens.weight", at::randn({100, width})}, {"model.norm.weight", near(1, width)}};
  for (int64_t layer = 0; layer < layers; ++layer) {
    const auto add = [&](const char* name, const at::Tensor& weight) {
      tensors[fmt::format("model.layers.{}.{}.weight", layer, name)] = weight;
    };
    for (const char* name : {"input_layernorm", "post_attention_layernorm"}) add(name, near(1, width));
    for (const char* name : {"self_attn.q_proj", "self_attn.o_proj"}) add(name, matrix(width, width));
    for (const char* name : {"self_attn.k_proj", "self_attn.v_proj"}) add(name, matrix(width / 3, width));
    for (const char* name : {"mlp.gate_proj", "mlp.up_proj"}) add(name, matrix(hidden, width));
    add("mlp.down_proj", matrix(width, hidden));
  }
  return {{"generated",
           {{"model_type", "llama"},
            {"hidden_size", width},
            {"num_attention_heads", heads},
            {"num_key_value_heads", heads / 3},
            {"num_hidden_layers", layers},
            {"intermediate_size", hidden},
            {"rms_norm_eps", 1e-5}}},
          {"generated", tensors}};
}

}  // namespace sav::testing
