#include "models/highlight_model.h"

#include <array>
#include <cmath>

#include <ATen/ATen.h>
#include <c10/core/GradMode.h>

#include "nn/compute.h"
#include "nn/transfer.h"
#include "nn/values.h"

namespace sav {
namespace {

constexpr const char* kScope = "highlight";
/// Four for each direction, under PyTorch's names.
constexpr std::array kLstmTensors{"lstm.weight_ih_l0",       "lstm.weight_hh_l0",         "lstm.bias_ih_l0",
                                  "lstm.bias_hh_l0",         "lstm.weight_ih_l0_reverse", "lstm.weight_hh_l0_reverse",
                                  "lstm.bias_ih_l0_reverse", "lstm.bias_hh_l0_reverse"};
constexpr int64_t kSharedPlace = 0, kOwnPlace = 1, kHeadPlace = 2, kDropoutPlaces = 3;

/// LeCun's normal weights, which keep SELU layers at unit variance. The LSTM begins as in PyTorch.
TensorMap initial_parameters(const HighlightShape& shape, const at::Generator& random) {
  TensorMap tensors;
  const auto layers = [&](std::string_view name, const std::vector<int64_t>& widths) {
    for (size_t i = 0; i + 1 < widths.size(); ++i) {
      tensors[fmt::format("{}.{}.weight", name, i)] =
          at::randn({widths[i + 1], widths[i]}, random) / std::sqrt(widths[i]);
      tensors[fmt::format("{}.{}.bias", name, i)] = at::zeros({widths[i + 1]});
    }
  };
  const int64_t joined = 2 * shape.width, cells = shape.lstm_width;
  layers("shared", {shape.input_width, shape.hidden_width, shape.width});
  for (const View view : shape.views) layers(to_string(view), {shape.input_width, shape.hidden_width, shape.width});
  layers("head", {joined + 2 * cells, shape.head_width, 2});
  if (cells == 0) layers("decoder", {joined, joined, shape.hidden_width, shape.input_width});
  for (size_t i = 0; cells > 0 && i < kLstmTensors.size(); ++i) {
    const at::Tensor tensor = i % 4 < 2 ? at::empty({4 * cells, i % 4 == 0 ? joined : cells}) : at::empty({4 * cells});
    tensors[kLstmTensors[i]] = tensor.uniform_(-1 / std::sqrt(cells), 1 / std::sqrt(cells), random);
  }
  return tensors;
}

}  // namespace

at::Tensor DomainEmbedding::joined() const { return at::cat({shared, own}, 1); }

HighlightModel::HighlightModel(const HighlightShape& shape, c10::Device device, uint64_t seed)
    : shape_(shape),
      parameters_(initial_parameters(shape, seeded_generator(seed))),
      statistics_{{"mean", at::zeros({shape.input_width}, device)},
                  {"deviation", at::ones({shape.input_width}, device)}},
      dropout_(shape.dropout, kDropoutPlaces, std::max(shape.hidden_width, shape.head_width), device) {
  for (auto& [name, tensor] : parameters_) tensor = tensor.to(device);
}

HighlightModel HighlightModel::load(const Weights& model, int64_t sequence, c10::Device device) {
  const Weights weights = model / kScope;
  const auto side = [&](const std::string& name, int64_t axis) { return weights.get(name, {-1, -1}).size(axis); };
  HighlightShape shape{.input_width = side("shared.0.weight", 1),
                       .hidden_width = side("shared.0.weight", 0),
                       .width = side("shared.1.weight", 0),
                       .head_width = side("head.0.weight", 0),
                       .lstm_width = weights.has(kLstmTensors[1]) ? side(kLstmTensors[1], 1) : 0,
                       .sequence = sequence};
  if (weights.has("ego.0.weight")) shape.views.insert(View::kEgo);
  if (weights.has("exo.0.weight") || shape.views.empty()) shape.views.insert(View::kExo);
  HighlightModel loaded(shape, device, /*seed=*/0);
  for (const TensorMap* tensors : {&loaded.parameters_, &loaded.statistics_}) {
    for (const auto& [name, tensor] : *tensors) tensor.copy_(weights.get(name, tensor.sizes()));
  }
  return loaded;
}

void HighlightModel::take_embedding(const Weights& model) {
  for (const TensorMap* tensors : {&parameters_, &statistics_}) {
    for (const auto& [name, tensor] : *tensors) {
      if (!is_of_head(name)) tensor.copy_((model / kScope).get(name, tensor.sizes()));
    }
  }
}

void HighlightModel::store(TensorMap& model) const {
  for (const TensorMap* tensors : {&parameters_, &statistics_}) {
    for (const auto& [name, tensor] : *tensors) model[kScope + ("." + name)] = tensor.detach();
  }
}

bool HighlightModel::is_of_head(const std::string& parameter) {
  return parameter.starts_with("head.") || parameter.starts_with("lstm.");
}

void HighlightModel::standardize_by(const at::Tensor& features) {
  const auto [deviation, mean] = feature_statistics(features);
  statistics_["mean"].copy_(mean);
  statistics_["deviation"].copy_(deviation);
}

at::Tensor HighlightModel::standardized(const at::Tensor& features) const {
  const at::Tensor& mean = statistics_.at("mean");
  return (upload(features, mean.device()).to(at::kFloat) - mean) / statistics_.at("deviation");
}

at::Tensor HighlightModel::linear(const std::string& name, const at::Tensor& input) const {
  return at::linear(input, parameters_.at(name + ".weight"), parameters_.at(name + ".bias"));
}

DomainEmbedding HighlightModel::embed(const at::Tensor& inputs, View view, const at::Tensor& dropout_keys) const {
  const auto encode = [&](const std::string& name, int64_t place) {
    return at::selu(linear(name + ".1", dropout_(at::selu(linear(name + ".0", inputs)), dropout_keys, place)));
  };
  const View own = shape_.views.contains(view) ? view : *shape_.views.begin();
  return {encode("shared", kSharedPlace), encode(std::string(to_string(own)), kOwnPlace)};
}

at::Tensor HighlightModel::decode(const at::Tensor& joined) const {
  return linear("decoder.2", at::selu(linear("decoder.1", at::selu(linear("decoder.0", joined)))));
}

/// [sequences, length, 2 * width] to [sequences, length, 2 * lstm_width].
at::Tensor HighlightModel::context(const at::Tensor& runs) const {
  // Cell by cell, since at::lstm() goes through cuDNN on a GPU, which wants all of the weights in one buffer.
  const auto read = [&](const at::Tensor& inputs, size_t first_tensor) {
    const auto tensor = [&](size_t index) { return parameters_.at(kLstmTensors[first_tensor + index]); };
    at::Tensor hidden = inputs.new_zeros({inputs.size(0), shape_.lstm_width}), cell = hidden;
    std::vector<at::Tensor> outputs;
    for (const at::Tensor& input : inputs.unbind(1)) {
      std::tie(hidden, cell) = at::lstm_cell(input, {hidden, cell}, tensor(0), tensor(1), tensor(2), tensor(3));
      outputs.push_back(hidden);
    }
    return at::stack(outputs, 1);
  };
  return at::cat({read(runs, 0), read(runs.flip(1), 4).flip(1)}, 2);
}

at::Tensor HighlightModel::logits(const at::Tensor& joined, int64_t sequences, const at::Tensor& dropout_keys) const {
  const at::Tensor inputs = shape_.lstm_width == 0
                                ? joined
                                : at::cat({context(joined.unflatten(0, {sequences, -1})).flatten(0, 1), joined}, 1);
  return linear("head.1", dropout_(at::selu(linear("head.0", inputs)), dropout_keys, kHeadPlace));
}

std::vector<double> HighlightModel::scores(const at::Tensor& features, View view) const {
  const c10::NoGradGuard no_grad;
  const at::Tensor joined = embed(standardized(features), view, {}).joined();
  // The LSTM reads runs as long as those that it learned from. They overlap by half, and their log-odds are averaged.
  const int64_t count = joined.size(0), length = shape_.lstm_width == 0 ? count : std::min(shape_.sequence, count);
  const int64_t stride = (length + 1) / 2;
  const at::TensorOptions indices = joined.options().dtype(at::kLong);
  const at::Tensor starts = at::arange(0, count - length + stride, stride, indices).clamp_max(count - length);
  const at::Tensor rows = (starts.unsqueeze(1) + at::arange(length, indices)).flatten();
  const at::Tensor odds =
      logits(joined.index_select(0, rows), starts.size(0), {}).diff().flatten().cpu().to(at::kDouble);
  const at::Tensor places = rows.cpu();
  return to_values<double>((odds.new_zeros({count}).index_add_(0, places, odds) / places.bincount()).sigmoid());
}

}  // namespace sav
