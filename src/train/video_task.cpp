#include "train/video_task.h"

#include <algorithm>
#include <numeric>

#include <ATen/ATen.h>

#include "core/interrupt.h"
#include "core/seeds.h"
#include "nn/transfer.h"

namespace sav {

std::vector<Prediction> predict(const VideoClassifier& model, const VideoSource& videos, int batch, Ranks& ranks) {
  std::vector<size_t> all(videos.views.size());
  std::iota(all.begin(), all.end(), 0);
  const std::span<const size_t> mine = ranks.share(all);
  std::vector<Prediction> predictions;
  while (predictions.size() < mine.size()) {
    throw_if_interrupted();
    const auto next = mine.subspan(predictions.size(), std::min<size_t>(batch, mine.size() - predictions.size()));
    for (const float p_ego : model.p_ego(videos.clips(next, {}))) {
      predictions.push_back({videos.views[mine[predictions.size()]], p_ego});
    }
  }
  return ranks.gather(predictions);
}

VideoTask::VideoTask(const VideoClassifier& model, VideoSource training, VideoSource validation,
                     const VideoTaskOptions& options, Ranks& ranks)
    : model_(model),
      training_(std::move(training)),
      validation_(std::move(validation)),
      options_(options),
      ranks_(ranks) {
  for (size_t i = 0; i < training_.views.size(); ++i) by_view_[static_cast<int>(training_.views[i])].push_back(i);
}

double VideoTask::rate_scale(const std::string& parameter) const {
  return VideoClassifier::is_of_head(parameter) ? options_.head_rate_scale : 1;
}

TensorMap VideoTask::draw(std::span<const uint64_t> seeds, int64_t /*step*/) const {
  std::vector<size_t> videos;
  std::vector<uint64_t> clip_seeds;
  std::vector<float> targets;
  for (const uint64_t seed : seeds) {
    const size_t view = derived_seed(seed, 0) % 2;
    videos.push_back(by_view_[view][derived_seed(seed, 1) % by_view_[view].size()]);
    clip_seeds.push_back(derived_seed(seed, 2));
    targets.push_back(static_cast<View>(view) == View::kEgo ? 1 : 0);
  }
  return {{"pixels", training_.clips(videos, clip_seeds)}, {"target", at::tensor(targets)}};
}

at::Tensor VideoTask::loss(const TensorMap& samples) const {
  const at::Tensor logits = model_.logits(samples.at("pixels"));
  return at::binary_cross_entropy_with_logits(logits, upload(samples.at("target"), logits.device()), {}, {},
                                              at::Reduction::Sum);
}

Validation VideoTask::validate() const {
  const std::vector<Prediction> predictions = predict(model_, validation_, options_.validation_batch, ranks_);
  double loss = 0;
  for (const Prediction& prediction : predictions) loss += prediction.loss() / predictions.size();
  Validation validation{-loss, {{"validation_loss", loss}}};
  if (const std::optional<double> accuracy = balanced_accuracy(predictions))
    validation.figures["accuracy"] = 100 * *accuracy;
  return validation;
}

}  // namespace sav
