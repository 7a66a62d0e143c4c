#include "models/switch_model.h"

#include <array>
#include <cmath>

#include <ATen/ATen.h>

#include "corpus/sample.h"

namespace sav {
namespace {

constexpr const char* kScope = "switch";
constexpr std::array<int64_t, 3> kHeadWidths{256, 64, 2};

/// The deviation of standardised features. Small enough for positions and views to be heard beside them.
constexpr double kFeatureScale = 0.25;

struct InputLayer {
  int index;  ///< Of its Input.
  std::string name, modality, projection;
  int64_t width;
};

std::vector<InputLayer> inputs_of(const SwitchShape& shape) {
  std::vector<InputLayer> inputs;
  for (int index = 1; index < std::ssize(kInputNames); ++index) {
    const bool text = is_text(static_cast<Input>(index));
    const std::string modality = text ? "text" : "frames";
    const int64_t width = text ? shape.text_width : shape.frame_width;
    if (width == 0) continue;
    inputs.push_back(
        {index, kInputNames[index], modality, shape.own_projections ? kInputNames[index] : modality, width});
  }
  return inputs;
}

/// As in video masked autoencoders: Xavier-uniform matrices, zero biases, and embeddings of deviation 0.02.
TensorMap initial_parameters(const SwitchShape& shape) {
  TensorMap tensors;
  const auto linear = [&](const std::string& name, int64_t outputs, int64_t inputs) {
    const double bound = std::sqrt(6.0 / (inputs + outputs));
    tensors[name + ".weight"] = at::empty({outputs, inputs}).uniform_(-bound, bound);
    tensors[name + ".bias"] = at::zeros({outputs});
  };
  const auto norm = [&](const std::string& name) {
    tensors[name + ".weight"] = at::ones({shape.width});
    tensors[name + ".bias"] = at::zeros({shape.width});
  };
  for (const InputLayer& input : inputs_of(shape)) {
    linear(input.projection, shape.width, input.width);
    // A detector never trains these, and fine-tuning should begin from what it knows and not from noise.
    const bool candidate = input.index >= static_cast<int>(Input::kEgoFrames);
    if (candidate && shape.own_projections) tensors[input.projection + ".weight"].zero_();
  }
  // The first modality's embedding is the [CLS] token.
  for (const auto& [name, rows] :
       {std::pair<std::string, int64_t>("modality", 3), {"view", 3}, {"time", shape.time_rows}}) {
    tensors[name + ".embedding"] = 0.02 * at::randn({rows, shape.width});
  }
  for (int64_t layer = 0; layer < shape.layers; ++layer) {
    const std::string block = "blocks." + std::to_string(layer);
    norm(block + ".attention_norm");
    linear(block + ".query", shape.width, shape.width);
    linear(block + ".key_value", 2 * shape.width, shape.width);
    linear(block + ".attention_out", shape.width, shape.width);
    norm(block + ".mlp_norm");
    linear(block + ".mlp_in", shape.mlp_width, shape.width);
    linear(block + ".mlp_out", shape.width, shape.mlp_width);
  }
  norm("norm");
  for (size_t i = 0; i < kHeadWidths.size(); ++i) {
    linear("head." + std::to_string(i), kHeadWidths[i], i == 0 ? shape.width : kHeadWidths[i - 1]);
  }
  return tensors;
}

/// Fixed sines and cosines, interleaved: [batch, length] to [batch, length, width].
at::Tensor position_embedding(const at::Tensor& positions, int64_t width) {
  const at::Tensor exponents = at::arange(0, width, 2, positions.options().dtype(at::kFloat)) / width;
  const at::Tensor angles = positions.unsqueeze(-1) / at::pow(10000, exponents);
  return at::stack({angles.sin(), angles.cos()}, -1).flatten(-2);
}

}  // namespace

SwitchModel::SwitchModel(const SwitchShape& shape, const Compute& compute)
    : shape_(shape), compute_(compute), parameters_(initial_parameters(shape)) {
  for (auto& [name, tensor] : parameters_) tensor = tensor.to(compute.device);
  for (const InputLayer& input : inputs_of(shape)) {
    statistics_[input.modality + ".mean"] = at::zeros({input.width}, compute.device);
    statistics_[input.modality + ".deviation"] = at::ones({input.width}, compute.device);
  }
}

SwitchModel::SwitchModel(const Weights& model, const SwitchShape& shape, const Compute& compute)
    : SwitchModel(shape, compute) {
  for (const TensorMap* tensors : {&parameters_, &statistics_}) {
    for (const auto& [name, tensor] : *tensors) tensor.copy_((model / kScope).get(name, tensor.sizes()));
  }
}

void SwitchModel::store(TensorMap& model) const {
  for (const TensorMap* tensors : {&parameters_, &statistics_}) {
    for (const auto& [name, tensor] : *tensors) model[std::string(kScope) + "." + name] = tensor.detach();
  }
}

void SwitchModel::standardize_by(const TensorMap& batch) {
  std::map<std::string, std::vector<at::Tensor>> by_modality;
  for (const InputLayer& input : inputs_of(shape_)) {
    if (batch.contains(input.name)) by_modality[input.modality].push_back(batch.at(input.name));
  }
  for (const auto& [modality, rows] : by_modality) {
    const auto [deviation, mean] = at::std_mean(at::cat(rows).to(at::kFloat), 0, /*unbiased=*/false);
    statistics_[modality + ".mean"].copy_(mean);
    // A feature that hardly varied in this batch may well vary elsewhere.
    statistics_[modality + ".deviation"].copy_(deviation.clamp_min(deviation.mean() / 4 + 1e-3) / kFeatureScale);
  }
}

at::Tensor SwitchModel::logits(const TensorMap& batch, bool training) const {
  TensorMap placed;
  for (const auto& [name, tensor] : batch) placed[name] = tensor.to(compute_.device, /*non_blocking=*/true);
  at::Tensor states = embed(placed, training);
  const at::Tensor bias = attention_bias(placed);
  for (int64_t layer = 0; layer < shape_.layers; ++layer) {
    // Only [CLS] is read from the last layer.
    const int64_t outputs = layer + 1 < shape_.layers ? states.size(1) : 1;
    states = block("blocks." + std::to_string(layer), states, bias, outputs, training);
  }
  const at::Tensor hidden = at::gelu(linear("head.0", normalize("norm", states.select(1, 0))));
  return linear("head.2", at::gelu(linear("head.1", hidden))).to(at::kFloat);
}

at::Tensor SwitchModel::embed(const TensorMap& batch, bool training) const {
  const at::Tensor& modalities = parameters_.at("modality.embedding");
  at::Tensor states = position_embedding(batch.at("position"), shape_.width) +
                      modalities[0] * batch.at("input").eq(static_cast<int>(Input::kClass)).unsqueeze(-1);
  for (const std::string name : {"view", "time"}) {
    const at::Tensor rows = at::embedding(parameters_.at(name + ".embedding"), batch.at(name));
    states = states + rows * batch.at(name).gt(0).unsqueeze(-1);
  }
  for (const InputLayer& input : inputs_of(shape_)) {
    if (!batch.contains(input.name)) continue;
    const at::Tensor features = batch.at(input.name)
                                    .to(at::kFloat)
                                    .sub_(statistics_.at(input.modality + ".mean"))
                                    .div_(statistics_.at(input.modality + ".deviation"));
    const at::Tensor projected = linear(input.projection, at::dropout(features, shape_.input_dropout, training)) +
                                 modalities[input.modality == "text" ? 2 : 1];
    const at::Tensor mine = batch.at("input") == input.index;
    states = states + at::embedding(projected, batch.at("source") * mine) * mine.unsqueeze(-1);
  }
  return states;
}

/// [batch, heads, 1, length], added to the attention logits. It hides the padding.
at::Tensor SwitchModel::attention_bias(const TensorMap& batch) const {
  const at::Tensor per_ms = shape_.recency / 1000 * at::logspace(0, -4, shape_.heads, /*base=*/2, compute_.device);
  const at::Tensor bias = -per_ms.unsqueeze(1) * batch.at("age_ms").unsqueeze(1);
  return bias.masked_fill(~batch.at("present").unsqueeze(1), -INFINITY).unsqueeze(2).to(compute_.dtype);
}

/// Gives the first `outputs` rows.
at::Tensor SwitchModel::block(const std::string& name, const at::Tensor& states, const at::Tensor& bias,
                              int64_t outputs, bool training) const {
  const at::Tensor normalized = normalize(name + ".attention_norm", states);
  const at::Tensor query =
      linear(name + ".query", normalized.narrow(1, 0, outputs)).unflatten(2, {shape_.heads, -1}).transpose(1, 2);
  // Each [batch, heads, length, head width].
  const std::vector<at::Tensor> key_value =
      linear(name + ".key_value", normalized).unflatten(2, {2, shape_.heads, -1}).permute({2, 0, 3, 1, 4}).unbind();
  const at::Tensor attended =
      at::scaled_dot_product_attention(query, key_value[0], key_value[1], bias).transpose(1, 2).flatten(2);
  const at::Tensor mixed =
      states.narrow(1, 0, outputs) + at::dropout(linear(name + ".attention_out", attended), shape_.dropout, training);
  const at::Tensor hidden = at::gelu(linear(name + ".mlp_in", normalize(name + ".mlp_norm", mixed)));
  return mixed + at::dropout(linear(name + ".mlp_out", hidden), shape_.dropout, training);
}

at::Tensor SwitchModel::linear(const std::string& name, const at::Tensor& input) const {
  return at::linear(input.to(compute_.dtype), parameters_.at(name + ".weight").to(compute_.dtype),
                    parameters_.at(name + ".bias").to(compute_.dtype));
}

at::Tensor SwitchModel::normalize(const std::string& name, const at::Tensor& states) const {
  return at::layer_norm(states, {shape_.width}, parameters_.at(name + ".weight"), parameters_.at(name + ".bias"), 1e-6);
}

}  // namespace sav
