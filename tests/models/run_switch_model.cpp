// run_switch_model default|paper OUTPUT
// Writes a small model's weights, a batch, its logits and gradients, and its logits after three optimiser steps.

#include <iostream>

#include "models/switch_model.h"
#include "samples/sample.h"
#include "support/random_videos.h"
#include "train/adamw.h"

namespace sav {
namespace {

using namespace std::chrono_literals;

TensorMap run(bool as_in_paper) {
  at::manual_seed(5);
  const LabelledShoot labelled = testing::labelled_video(
      testing::random_video(40s, {{1s, 3s}, {9s, 12s}, {13s, 14s}, {30s, 33s}}, 2), {{{0s, 10s}, 0}, {{10s, 40s}, 1}});
  const SampleOptions options{.next_rows = 2, .candidates = true};
  std::vector<std::vector<Token>> samples;
  for (const Time time : {500ms, 12500ms, 20000ms, 31000ms}) {
    samples.push_back(build_sample(labelled.analyzed, labelled.query({time, {}, {}, 1, 0}, 32s), options));
  }
  TensorMap batch = collate(samples);
  batch["target"] = at::tensor({0, 1, 1, 0}, at::kLong);

  SwitchModel model({6, 4, options.time_rows(), 16, 3, 4, 24, !as_in_paper, as_in_paper ? 0.0 : 2.0}, {}, /*seed=*/5);
  // New biases are zero and new norms one, which would hide a fault in either.
  for (const auto& [name, tensor] : model.parameters()) tensor.add_(0.1 * at::randn_like(tensor));
  model.standardize_by(batch);
  TensorMap out;
  model.store(out);
  for (auto& [name, tensor] : out) tensor = tensor.clone();
  for (const auto& [name, tensor] : batch) out["batch." + name] = tensor;

  AdamW optimizer(model.parameters(), /*weight_decay=*/0.1);
  for (int step = 0; step < 3; ++step) {
    const at::Tensor logits = model.logits(batch);
    at::cross_entropy_loss(logits, batch["target"]).backward();
    out.emplace("logits", logits);
    for (const auto& [name, tensor] : model.parameters()) out.emplace("gradient." + name, tensor.grad().clone());
    optimizer.step(/*rate=*/0.01, /*clip_norm=*/0.5);
  }
  out["trained_logits"] = model.logits(batch);
  return out;
}

}  // namespace
}  // namespace sav

int main(int argc, char** argv) try {
  if (argc != 3) throw std::invalid_argument("usage: run_switch_model default|paper OUTPUT");
  sav::write_array_file(argv[2], sav::to_arrays(sav::run(std::string_view(argv[1]) == "paper")));
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
