// run_encoder PRECISION INPUTS OUTPUTS CONFIG WEIGHTS...
// Runs an encoder on each tensor of a safetensors file: pixels, or token ids.

#include <iostream>

#include "core/json_file.h"
#include "encoders/c3d.h"
#include "encoders/clip.h"
#include "encoders/dinov2.h"
#include "encoders/llama.h"
#include "encoders/slow_r50.h"
#include "encoders/text_batching.h"
#include "nn/values.h"
#include "support/precision.h"

namespace sav {
namespace {

/// The texts go in as one batch.
TensorMap encode_with_clip(const TensorMap& inputs, const CLIPEncoder& encoder) {
  TensorMap outputs;
  std::vector<std::string> names;
  std::vector<std::vector<int64_t>> sequences;
  for (const auto& [name, input] : inputs) {
    if (input.dim() > 1) {
      outputs[name] = encoder.pictures(input);
      continue;
    }
    names.push_back(name);
    sequences.push_back(to_values<int64_t>(input));
  }
  const at::Tensor texts = encoder.texts(sequences);
  for (int64_t i = 0; i < std::ssize(names); ++i) outputs[names[i]] = texts[i];
  return outputs;
}

/// Also gives the gradient of the features' sum of squares, by parameter.
TensorMap encode_clips(const TensorMap& inputs, const auto& encoder) {
  TensorMap outputs;
  for (const auto& [name, parameter] : encoder.parameters()) parameter.set_requires_grad(true);
  for (const auto& [name, pixels] : inputs) (outputs[name] = encoder.features(pixels)).square().sum().backward();
  for (const auto& [name, parameter] : encoder.parameters()) outputs[name] = parameter.grad();
  return outputs;
}

TensorMap encode(const TensorMap& inputs, const ModelConfig& config, const Weights& weights, const Compute& compute) {
  if (config.is("model_type", "clip")) return encode_with_clip(inputs, {config, weights, compute});
  if (config.is("model_type", "slow_r50")) return encode_clips(inputs, SlowR50(weights / "model_state", compute));
  if (config.is("model_type", "c3d")) return encode_clips(inputs, C3d(weights, compute));
  TensorMap outputs;
  if (config.is("model_type", "dinov2")) {
    const Dinov2 encoder(config, weights, compute);
    for (const auto& [name, pixels] : inputs) outputs[name] = encoder.tokens(pixels).to(at::kFloat);
    return outputs;
  }
  std::vector<std::string> names;
  std::vector<std::vector<int64_t>> sequences;
  for (const auto& [name, ids] : inputs) {
    names.push_back(name);
    sequences.push_back(to_values<int64_t>(ids));
  }
  encode_sequences(Llama(config, weights, compute), sequences,
                   [&](size_t index, const at::Tensor& states) { outputs[names[index]] = states; });
  return outputs;
}

}  // namespace
}  // namespace sav

int main(int argc, char** argv) try {
  using namespace sav;
  if (argc < 6) throw std::invalid_argument("usage: run_encoder PRECISION INPUTS OUTPUTS CONFIG WEIGHTS...");
  const Weights weights = Weights::read(argv[4], std::vector<std::filesystem::path>(argv + 5, argv + argc));
  write_array_file(argv[3], to_arrays(encode(read_safetensors(argv[2]), ModelConfig(argv[4], read_json(argv[4])),
                                             weights, choose_compute("auto", testing::precision_named(argv[1])))));
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
