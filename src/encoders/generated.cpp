#include "encoders/generated.h"

#include <cmath>

#include <ATen/ATen.h>
#include <fmt/format.h>

#include "nn/compute.h"

namespace sav {
namespace {

struct RandomTensors {
  at::Generator generator;

  [[nodiscard]] at::Tensor normal(at::IntArrayRef shape) const { return at::randn(shape, generator); }
  [[nodiscard]] at::Tensor matrix(int64_t outputs, int64_t inputs) const {
    return normal({outputs, inputs}) / std::sqrt(inputs);
  }
  [[nodiscard]] at::Tensor near(double value, int64_t width) const { return value + 0.1 * normal({width}); }
};

class ByteTokenizer : public Tokenizer {
 public:
  [[nodiscard]] std::vector<int64_t> encode(std::string_view text) const override {
    const std::vector<uint8_t> bytes(text.begin(), text.end());
    return {bytes.begin(), bytes.end()};
  }
};

}  // namespace

GeneratedModel generate_dinov2(int64_t width, int64_t heads, int64_t layers) {
  constexpr int64_t kPatch = 14;
  constexpr int64_t kSide = 8;
  const RandomTensors random{seeded_generator(1)};
  TensorMap tensors{{"embeddings.cls_token", random.normal({1, 1, width})},
                    {"embeddings.position_embeddings", random.normal({1, 1 + kSide * kSide, width})}};
  const auto add = [&](const std::string& name, const at::Tensor& weight) {
    tensors[name + ".weight"] = weight;
    tensors[name + ".bias"] = random.near(0, weight.size(0));
  };
  add("embeddings.patch_embeddings.projection",
      random.matrix(width, 3 * kPatch * kPatch).view({width, 3, kPatch, kPatch}));
  add("layernorm", random.near(1, width));
  for (int64_t layer = 0; layer < layers; ++layer) {
    const std::string block = fmt::format("encoder.layer.{}.", layer);
    for (const char* name : {"attention.query", "attention.key", "attention.value", "output.dense"}) {
      add(block + "attention." + name, random.matrix(width, width));
    }
    add(block + "mlp.fc1", random.matrix(4 * width, width));
    add(block + "mlp.fc2", random.matrix(width, 4 * width));
    for (const char* name : {"norm1", "norm2"}) add(block + name, random.near(1, width));
    for (const char* name : {"layer_scale1.lambda1", "layer_scale2.lambda1"})
      tensors[block + name] = random.near(0.5, width);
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
  const RandomTensors random{seeded_generator(2)};
  TensorMap tensors{{"model.embed_tokens.weight", random.normal({256, width})},
                    {"model.norm.weight", random.near(1, width)}};
  for (int64_t layer = 0; layer < layers; ++layer) {
    const auto add = [&](const char* name, const at::Tensor& weight) {
      tensors[fmt::format("model.layers.{}.{}.weight", layer, name)] = weight;
    };
    for (const char* name : {"input_layernorm", "post_attention_layernorm"}) add(name, random.near(1, width));
    for (const char* name : {"self_attn.q_proj", "self_attn.o_proj"}) add(name, random.matrix(width, width));
    for (const char* name : {"self_attn.k_proj", "self_attn.v_proj"}) add(name, random.matrix(width / 3, width));
    for (const char* name : {"mlp.gate_proj", "mlp.up_proj"}) add(name, random.matrix(hidden, width));
    add("mlp.down_proj", random.matrix(width, hidden));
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

std::unique_ptr<Tokenizer> byte_tokenizer() { return std::make_unique<ByteTokenizer>(); }

}  // namespace sav
