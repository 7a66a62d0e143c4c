#include "encoders/encoder.h"

#include "encoders/dinov2.h"
#include "encoders/llama.h"

namespace sav {
namespace {

template <class Encoder, class Network>
std::unique_ptr<Encoder> load(const ModelConfig& config, const Weights& weights, const Compute& compute) {
  return std::make_unique<Network>(config, weights, compute);
}

/// A config without a model_type is taken for the first of `architectures`.
template <class Encoder>
EncoderLoader<Encoder> choose(const ModelConfig& config,
                              const std::vector<std::pair<std::string, EncoderLoader<Encoder>>>& architectures) {
  for (const auto& [model_type, loader] : architectures) {
    if (config.is("model_type", model_type)) return loader;
  }
  config.require("model_type", architectures.front().first);
  return architectures.front().second;
}

}  // namespace

EncoderLoader<FrameEncoder> frame_encoder_for(const ModelConfig& config) {
  return choose<FrameEncoder>(config, {{"dinov2", load<FrameEncoder, Dinov2>}});
}

EncoderLoader<TextEncoder> text_encoder_for(const ModelConfig& config) {
  return choose<TextEncoder>(config, {{"llama", load<TextEncoder, Llama>}});
}

}  // namespace sav
