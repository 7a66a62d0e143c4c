#include "train/video_task.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <random>

#include <ATen/ATen.h>

#include "core/interrupt.h"

namespace sav {

std::vector<Prediction> predict(const VideoClassifier& model, const VideoSource& videos, int batch) {
  std::vector<Prediction> predictions;
  while (predictions.size() < videos.views.size()) {
    throw_if_interrupted();
    std::vector<size_t> next(std::min<size_t>(batch, videos.views.size() - predictions.size()));
    std::iota(next.begin(), next.end(), predictions.size());
    for (const float p_ego : model.p_ego(videos.clips(next, std::nullopt))) {
      predictions.push_back({videos.views[predictions.size()], p_ego});
    }
  }
  return predictions;
}

VideoTask::VideoTask(const VideoClassifier& model, VideoSource training, VideoSource validation,
                     const VideoTaskOptions& options)
    : model_(model), training_(std::move(training)), validation_(std::move(validation)), options_(options) {
  for (size_t i = 0; i < training_.views.size(); ++i) by_view_[static_cast<int>(training_.views[i])].push_back(i);
}

double VideoTask::rate_scale(const std::string& parameter) const {
  return VideoClassifier::is_of_head(parameter) ? options_.head_rate_scale : 1;
}

std::vector<TensorMap> VideoTask::draw(uint64_t seed) const {
  std::mt19937_64 random(seed);
  std::vector<TensorMap> parts;
  for (int left = options_.batch; left > 0; left -= options_.micro_batch) {
    std::vector<size_t> videos;
    std::vector<float> targets;
    for (int i = 0; i < std::min(left, options_.micro_batch); ++i) {
      const size_t view = random() % 2;
      videos.push_back(by_view_[view][random() % by_view_[view].size()]);
      targets.push_back(static_cast<View>(view) == View::kEgo ? 1 : 0);
    }
    parts.push_back({{"pixels", training_.clips(videos, random())}, {"target", at::tensor(targets)}});
  }
  return parts;
}

at::Tensor VideoTask::loss(const TensorMap& part) const {
  const at::Tensor logits = model_.logits(part.at("pixels"));
  const at::Tensor targets = part.at("target").to(logits.device(), /*non_blocking=*/true);
  return at::binary_cross_entropy_with_logits(logits, targets, {}, {}, at::Reduction::Sum) / options_.batch;
}

Validation VideoTask::validate() const {
  const std::vector<Prediction> predictions = predict(model_, validation_, options_.micro_batch);
  double loss = 0;
  for (const Prediction& prediction : predictions) loss += prediction.loss() / predictions.size();
  Validation validation{-loss, {{"validation_loss", loss}}};
  if (const std::optional<double> accuracy = balanced_accuracy(predictions))
    validation.figures["accuracy"] = 100 * *accuracy;
  return validation;
}

}  // namespace sav
