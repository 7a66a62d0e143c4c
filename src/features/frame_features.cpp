#include "features/frame_features.h"

#include <ATen/ATen.h>

#include "features/feature_store.h"

namespace sav {
namespace {

/// Only the entry of a damaged file has it.
constexpr const char* kDamageTensor = "damage";
/// The id of the heads follows.
constexpr std::string_view kPeopleTensor = "people.";

}  // namespace

TensorMap FrameFeatures::to_tensors() const {
  TensorMap tensors;
  for (const auto& [name, field] : kFields) tensors[name] = this->*field;
  if (people.defined()) tensors[std::string(kPeopleTensor) + people_heads] = people;
  if (!damage.empty()) tensors[kDamageTensor] = spans_to_tensor(damage);
  return tensors;
}

FrameFeatures FrameFeatures::from_tensors(const TensorMap& tensors) {
  FrameFeatures features;
  for (const auto& [name, field] : kFields) features.*field = tensors.at(name);
  for (const auto& [name, tensor] : tensors) {
    if (!name.starts_with(kPeopleTensor)) continue;
    features.people = tensor;
    features.people_heads = name.substr(kPeopleTensor.size());
  }
  if (tensors.contains(kDamageTensor)) features.damage = tensor_to_spans(tensors.at(kDamageTensor));
  return features;
}

FrameFeatures FrameFeatures::join(std::span<const FrameFeatures> runs) {
  FrameFeatures joined{.people_heads = runs.front().people_heads};
  const auto join_field = [&](at::Tensor FrameFeatures::* field) {
    std::vector<at::Tensor> parts;
    for (const FrameFeatures& run : runs) parts.push_back(run.*field);
    joined.*field = at::cat(parts);
  };
  for (const auto& [name, field] : kFields) join_field(field);
  if (runs.front().people.defined()) join_field(&FrameFeatures::people);
  return joined;
}

}  // namespace sav
