// run_highlight_model OUTPUT
// For each stage of a small highlight model, writes its weights, a batch, the loss, the gradients and a video's scores.

#include <iostream>

#include "train/highlight_task.h"

namespace sav {
namespace {

void record(const std::string& stage, const HighlightModel& model, const TrainingTask& task, const TensorMap& batch,
            const at::Tensor& video, TensorMap& out) {
  TensorMap found;
  model.store(found);
  for (const auto& [name, tensor] : batch) found["batch." + name] = tensor;
  for (const auto& [name, tensor] : model.parameters()) tensor.set_requires_grad(true);
  (found["loss"] = task.loss(batch)).backward();
  for (const auto& [name, tensor] : model.parameters()) found["gradient." + name] = tensor.grad();
  found["scores"] = at::tensor(model.scores(video, View::kEgo)).to(at::kFloat);
  for (const auto& [name, tensor] : found) out[stage + name] = tensor;
}

TensorMap run() {
  at::manual_seed(3);
  const std::vector<bool> highlights{false, true, true, false, false, false, true, false, false, false, false};
  std::vector<SegmentedVideo> videos{{View::kEgo, {}, highlights}, {View::kExo, {}, highlights}, {View::kEgo}};
  TensorMap out;
  for (size_t i = 0; i < videos.size(); ++i)
    out["video." + std::to_string(i)] = videos[i].features = at::randn({11, 12});
  const auto new_model = [&](int64_t lstm_width) {
    HighlightModel model({12, 10, 6, 7, lstm_width, 4, {View::kEgo, View::kExo}}, at::kCPU, /*seed=*/3);
    // New biases are zero, which would hide a fault in them.
    for (const auto& [name, tensor] : model.parameters()) tensor.add_(0.1 * at::randn_like(tensor));
    model.standardize_by(2 * videos[0].features + 1);
    return model;
  };
  const std::vector<uint64_t> seeds{7};

  const HighlightModel per_segment = new_model(0);
  const EmbeddingTask first(per_segment, videos, {.batch = 5}, {.unlabelled_after = 10});
  record("first.", per_segment, first, first.draw(seeds, 10), videos[2].features, out);
  for (const auto& [name, term] : first.terms(first.draw(seeds, 10))) out["first.term." + name] = term;
  out["early_rows"] = first.draw(seeds, 9).at("ego");

  const HighlightModel sequential = new_model(5);
  const SequenceTask second(sequential, videos, {.batch = 4});
  record("second.", sequential, second, second.draw(seeds, 0), videos[2].features, out);
  return out;
}

}  // namespace
}  // namespace sav

int main(int argc, char** argv) try {
  if (argc != 2) throw std::invalid_argument("usage: run_highlight_model OUTPUT");
  sav::write_array_file(argv[1], sav::to_arrays(sav::run()));
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
