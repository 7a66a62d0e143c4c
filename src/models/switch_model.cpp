#include "models/switch_model.h"

#include <array>
#include <cmath>

#include <ATen/ATen.h>
#include <c10/core/InferenceMode.h>

#include "core/interrupt.h"
#include "nn/batch_limit.h"
#include "nn/transfer.h"
#include "nn/values.h"

namespace sav {
namespace {

constexpr const char* kScope = "switch";
constexpr std::array<int64_t, 3> kHeadWidths{256, 64, 2};

/// The deviation of standardised features. Small enough for positions and views to count beside them.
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
TensorMap initial_parameters(const SwitchShape& shape, const at::Generator& random) {
  TensorMap tensors;
  const auto linear = [&](const std::string& name, int64_t outputs, int64_t inputs) {
    const double bound = std::sqrt(6.0 / (inputs + outputs));
    tensors[name + ".weight"] = at::empty({outputs, inputs}).uniform_(-bound, bound, random);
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
    tensors[name + ".embedding"] = 0.02 * at::randn({rows, shape.width}, random);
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

SwitchShape with_stored_widths(SwitchShape shape, const Weights& weights) {
  shape.frame_width = weights.get("frames.mean", {-1}).size(0);
  shape.text_width = weights.has("text.mean") ? weights.get("text.mean", {-1}).size(0) : 0;
  return shape;
}

/// Fixed sines and cosines, interleaved: [tokens] to [tokens, width].
at::Tensor position_embedding(const at::Tensor& positions, int64_t width) {
  const at::Tensor exponents = at::arange(0, width, 2, positions.options().dtype(at::kFloat)) / width;
  const at::Tensor angles = positions.unsqueeze(-1) / at::pow(10000, exponents);
  return at::stack({angles.sin(), angles.cos()}, -1).flatten(-2);
}

/// What decides the dropout of some of a batch's tokens; undefined outside training.
at::Tensor dropout_keys_of(const TensorMap& batch, int64_t first, int64_t count) {
  return batch.contains("dropout_keys") ? batch.at("dropout_keys").narrow(0, first, count) : at::Tensor();
}

}  // namespace

SwitchModel::SwitchModel(const SwitchShape& shape, const Compute& compute, uint64_t seed)
    : shape_(shape),
      compute_(compute),
      parameters_(initial_parameters(shape, seeded_generator(seed))),
      dropout_(shape.dropout, 2 * shape.layers, shape.width, compute.device),
      input_dropout_(shape.input_dropout, 1, std::max(shape.frame_width, shape.text_width), compute.device) {
  for (auto& [name, tensor] : parameters_) tensor = tensor.to(compute.device);
  for (const InputLayer& input : inputs_of(shape)) {
    statistics_[input.modality + ".mean"] = at::zeros({input.width}, compute.device);
    statistics_[input.modality + ".deviation"] = at::ones({input.width}, compute.device);
  }
}

SwitchModel::SwitchModel(const Weights& model, const SwitchShape& shape, const Compute& compute)
    : SwitchModel(with_stored_widths(shape, model / kScope), compute, /*seed=*/0) {
  for (const TensorMap* tensors : {&parameters_, &statistics_}) {
    for (const auto& [name, tensor] : *tensors) tensor.copy_((model / kScope).get(name, tensor.sizes()));
  }
}

bool SwitchModel::reads_words(const Weights& model) { return with_stored_widths({}, model / kScope).text_width > 0; }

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
    const auto [deviation, mean] = feature_statistics(at::cat(rows));
    statistics_[modality + ".mean"].copy_(mean);
    statistics_[modality + ".deviation"].copy_(deviation / kFeatureScale);
  }
}

at::Tensor SwitchModel::logits(const TensorMap& batch) const {
  TensorMap placed;
  for (const auto& [name, tensor] : batch) placed[name] = upload(tensor, compute_.device);
  placed["bias"] = attention_bias(placed);
  at::Tensor states = embed(placed);
  for (int64_t layer = 0; layer < shape_.layers; ++layer) states = block(layer, states, placed);
  const at::Tensor hidden = at::gelu(linear("head.0", normalize("norm", states)));
  return linear("head.2", at::gelu(linear("head.1", hidden))).to(at::kFloat);
}

SampleOptions SwitchModel::usable_inputs(SampleOptions options) const {
  if (shape_.text_width == 0) options.past_words = options.next_words = false;
  return options;
}

std::vector<float> SwitchModel::p_ego(const AnalyzedShoot& analyzed, std::span<const ViewQuery> queries,
                                      const SampleOptions& options) const {
  constexpr int64_t kBatchTokens = 4096;  // Bounds the memory of a batch, whether its samples hold 30 tokens or 1,500.
  const c10::InferenceMode inference;
  std::vector<float> answers;
  BatchLimit limit(kBatchTokens, "token", "make the model or its inputs smaller");
  while (answers.size() < queries.size()) {
    throw_if_interrupted();
    limit.fit([&](int64_t most) {
      std::vector<std::vector<Token>> samples;
      for (size_t next = answers.size(); next < queries.size() && most > 0; ++next) {
        most -= std::ssize(samples.emplace_back(build_sample(analyzed, queries[next], options)));
      }
      const at::Tensor probabilities = logits(collate(samples)).softmax(1);
      std::ranges::copy(to_values(probabilities.select(1, static_cast<int>(View::kEgo))), std::back_inserter(answers));
    });
  }
  return answers;
}

/// [tokens, width]
at::Tensor SwitchModel::embed(const TensorMap& batch) const {
  const std::vector<at::Tensor> modalities = parameters_.at("modality.embedding").unbind();
  int64_t first = batch.at("token").size(0);
  std::vector<at::Tensor> rows{modalities[0].expand({first, -1})};
  for (const InputLayer& input : inputs_of(shape_)) {
    if (!batch.contains(input.name)) continue;
    const at::Tensor features = batch.at(input.name)
                                    .to(at::kFloat)
                                    .sub_(statistics_.at(input.modality + ".mean"))
                                    .div_(statistics_.at(input.modality + ".deviation"));
    const at::Tensor kept = input_dropout_(features, dropout_keys_of(batch, first, features.size(0)), 0);
    rows.push_back(linear(input.projection, kept) + modalities[input.modality == "text" ? 2 : 1]);
    first += features.size(0);
  }
  at::Tensor states = at::cat(rows) + position_embedding(batch.at("position"), shape_.width);
  for (const std::string name : {"view", "time"}) {
    // Row 0 means none, and adds nothing.
    const at::Tensor table = at::constant_pad_nd(parameters_.at(name + ".embedding").slice(0, 1), {0, 0, 1, 0});
    states = states + table.index_select(0, batch.at(name));
  }
  return states;
}

/// [batch, heads, 1, length], added to the attention logits. It hides the padding.
at::Tensor SwitchModel::attention_bias(const TensorMap& batch) const {
  const at::Tensor per_ms = shape_.recency / 1000 * at::logspace(0, -4, shape_.heads, /*base=*/2, compute_.device);
  const at::Tensor bias = -per_ms.unsqueeze(1) * batch.at("age_ms").unsqueeze(1);
  return bias.masked_fill(~batch.at("present").unsqueeze(1), -INFINITY).unsqueeze(2).to(compute_.dtype);
}

/// Only [CLS] is read from the last layer, so that gives only those rows, which come first.
at::Tensor SwitchModel::block(int64_t layer, const at::Tensor& states, const TensorMap& batch) const {
  const std::string name = "blocks." + std::to_string(layer);
  const bool last = layer + 1 == shape_.layers;
  const at::Tensor& token_of_slot = batch.at("token");
  const int64_t samples = token_of_slot.size(0);
  const auto outputs_of = [&](const at::Tensor& rows) { return last ? rows.narrow(0, 0, samples) : rows; };
  const auto padded = [&](const at::Tensor& rows) { return rows.index_select(0, token_of_slot.flatten()); };
  // [batch, heads, rows of a sample, head width]
  const auto by_head = [&](const at::Tensor& rows) {
    return rows.view({samples, -1, shape_.heads, shape_.width / shape_.heads}).transpose(1, 2);
  };

  const at::Tensor normalized = normalize(name + ".attention_norm", states).to(compute_.dtype);
  const at::Tensor query = linear(name + ".query", outputs_of(normalized));
  const std::vector<at::Tensor> key_value = padded(linear(name + ".key_value", normalized)).chunk(2, 1);
  at::Tensor attended = at::scaled_dot_product_attention(by_head(last ? query : padded(query)), by_head(key_value[0]),
                                                         by_head(key_value[1]), batch.at("bias"))
                            .transpose(1, 2)
                            .reshape({-1, shape_.width});
  if (!last) attended = attended.index_select(0, batch.at("slot"));

  const at::Tensor dropout_keys = dropout_keys_of(batch, 0, attended.size(0));
  const at::Tensor mixed =
      outputs_of(states) + dropout_(linear(name + ".attention_out", attended), dropout_keys, 2 * layer);
  const at::Tensor hidden = at::gelu(linear(name + ".mlp_in", normalize(name + ".mlp_norm", mixed)));
  return mixed + dropout_(linear(name + ".mlp_out", hidden), dropout_keys, 2 * layer + 1);
}

at::Tensor SwitchModel::linear(const std::string& name, const at::Tensor& input) const {
  return at::linear(input.to(compute_.dtype), parameters_.at(name + ".weight").to(compute_.dtype),
                    parameters_.at(name + ".bias").to(compute_.dtype));
}

at::Tensor SwitchModel::normalize(const std::string& name, const at::Tensor& states) const {
  return at::layer_norm(states, {shape_.width}, parameters_.at(name + ".weight"), parameters_.at(name + ".bias"), 1e-6);
}

}  // namespace sav
