#include "models/video_classifier.h"

#include <ATen/ATen.h>
#include <c10/core/GradMode.h>

#include "nn/values.h"

namespace sav {
namespace {

constexpr const char* kEncoder = "video.encoder";
constexpr const char* kWeight = "video.head.weight";
constexpr const char* kBias = "video.head.bias";

void add_scoped(const TensorMap& tensors, TensorMap& model) {
  for (const auto& [name, tensor] : tensors) model[kEncoder + ("." + name)] = tensor;
}

}  // namespace

VideoClassifier::VideoClassifier(SlowR50 encoder, const Compute& compute)
    : encoder_(std::move(encoder)),
      weight_(at::zeros({1, encoder_.width()}, compute.device)),
      bias_(at::zeros({1}, compute.device)),
      parameters_{{kWeight, weight_}, {kBias, bias_}} {
  add_scoped(encoder_.parameters(), parameters_);
}

VideoClassifier::VideoClassifier(const Weights& model, const Compute& compute)
    : VideoClassifier(SlowR50(model / kEncoder, compute), compute) {
  weight_.copy_(model.get(kWeight, weight_.sizes()));
  bias_.copy_(model.get(kBias, bias_.sizes()));
}

VideoClassifier VideoClassifier::from_pretrained(const Weights& encoder, const Compute& compute, uint64_t seed) {
  constexpr double kHeadDeviation = 2e-5;  // As video masked autoencoders begin a head for fine-tuning.
  const Weights published = encoder / "model_state";
  VideoClassifier model(SlowR50(published.has("blocks.0.conv.weight") ? published : encoder, compute), compute);
  model.weight_.copy_(at::randn(model.weight_.sizes(), seeded_generator(seed)) * kHeadDeviation);
  return model;
}

bool VideoClassifier::holds(const Weights& model) { return model.has(kWeight); }

bool VideoClassifier::is_of_head(const std::string& parameter) { return !parameter.starts_with(kEncoder); }

at::Tensor VideoClassifier::logits(const at::Tensor& pixels) const {
  return at::linear(encoder_.features(pixels), weight_, bias_).squeeze(1);
}

std::vector<float> VideoClassifier::p_ego(const at::Tensor& pixels) const {
  const c10::NoGradGuard no_grad;
  std::unique_lock turn(inference_->gpu, std::defer_lock);
  if (weight_.is_cuda()) turn.lock();
  std::vector<float> values;
  while (std::ssize(values) < pixels.size(0)) {
    inference_->limit.fit([&](int64_t most) {
      const at::Tensor batch = pixels.slice(0, std::ssize(values), std::ssize(values) + most);
      std::ranges::copy(to_values(logits(batch).sigmoid()), std::back_inserter(values));
    });
  }
  return values;
}

void VideoClassifier::store(TensorMap& model) const {
  model.insert(parameters_.begin(), parameters_.end());
  add_scoped(encoder_.statistics(), model);
}

}  // namespace sav
