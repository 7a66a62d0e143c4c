#include "features/frame_features.h"

#include <ATen/ATen.h>

#include "features/feature_store.h"

namespace sav {
namespace {

/// Only the entry of a damaged file has it.
constexpr const char* kDamageTensor = "damage";

}  // namespace

TensorMap FrameFeatures::to_tensors() const {
  TensorMap tensors;
  for (const auto& [name, field] : kFields) tensors[name] = this->*field;
  if (!damage.empty()) tensors[kDamageTensor] = spans_to_tensor(damage);
  return tensors;
}

FrameFeatures FrameFeatures::from_tensors(const TensorMap& tensors) {
  FrameFeatures features;
  for (const auto& [name, field] : kFields) features.*field = tensors.at(name);
  if (tensors.contains(kDamageTensor)) features.damage = tensor_to_spans(tensors.at(kDamageTensor));
  return features;
}

FrameFeatures FrameFeatures::join(std::span<const FrameFeatures> runs) {
  FrameFeatures joined;
  for (const auto& [name, field] : kFields) {
    std::vector<at::Tensor> parts;
    for (const FrameFeatures& run : runs) parts.push_back(run.*field);
    joined.*field = at::cat(parts);
  }
  return joined;
}

}  // namespace sav
