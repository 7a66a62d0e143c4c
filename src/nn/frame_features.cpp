#include "nn/frame_features.h"

#include <array>

#include <ATen/ATen.h>

namespace sav {
namespace {

constexpr std::array<std::pair<const char*, at::Tensor FrameFeatures::*>, 6> kFields{{
    {"picture", &FrameFeatures::picture},
    {"subject", &FrameFeatures::subject},
    {"brightness", &FrameFeatures::brightness},
    {"sharpness", &FrameFeatures::sharpness},
    {"motion", &FrameFeatures::motion},
    {"activity", &FrameFeatures::activity},
}};

}  // namespace

TensorMap FrameFeatures::to_tensors() const {
  TensorMap tensors;
  for (const auto& [name, field] : kFields) tensors[name] = this->*field;
  return tensors;
}

FrameFeatures FrameFeatures::from_tensors(const TensorMap& tensors) {
  FrameFeatures features;
  for (const auto& [name, field] : kFields) features.*field = tensors.at(name);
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
