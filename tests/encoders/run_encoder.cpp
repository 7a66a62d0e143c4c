// run_encoder PRECISION INPUTS OUTPUTS CONFIG WEIGHTS...
// Runs an encoder on each tensor of a safetensors file: pixels for DINOv2, token ids for Llama.

#include <iostream>

#include "core/json_file.h"
#include "encoders/dinov2.h"
#include "encoders/text_encoder.h"
#include "nn/values.h"

namespace sav {
namespace {

TensorMap encode(const TensorMap& inputs, const ModelConfig& config, const Weights& weights, const Compute& compute) {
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
  write_safetensors(argv[3], {encode(read_safetensors(argv[2]).tensors, ModelConfig(argv[4], read_json(argv[4])),
                                     weights, choose_compute("auto", argv[1]))});
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
