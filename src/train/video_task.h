#pragma once

#include <array>
#include <functional>
#include <span>

#include "distributed/ranks.h"
#include "metrics/classification.h"
#include "models/video_classifier.h"
#include "train/task.h"

namespace sav {

/// Labelled videos whose pixels are fetched when they are needed.
struct VideoSource {
  std::vector<View> views;
  /// A clip of each of these videos, as for SlowR50. With a seed each, its time, crop and mirroring are drawn;
  /// without, it is the middle of the video.
  std::function<at::Tensor(std::span<const size_t> videos, std::span<const uint64_t> seeds)> clips;
};

/// Shares the work with the other ranks. `batch` videos are in memory at once.
std::vector<Prediction> predict(const VideoClassifier& model, const VideoSource& videos, int batch, Ranks& ranks);

enum class ClassifierKind { kLinear, kSlowR50 };

/// Which view classifier labels shots, and how Slow-R50 is fine-tuned.
struct ClassifierOptions {
  ClassifierKind kind = ClassifierKind::kLinear;
  int pixels = 0;  ///< The side of the square that Slow-R50 sees.
  int batch = 0, micro_batch = 0, validate_every = 0;
  double rate = 0, head_rate = 0;
  double validation_share = 0;  ///< The share of the groups that is held out.
};

struct VideoTaskOptions {
  int validation_batch = 1;
  double head_rate_scale = 1;  ///< The head's rate over the encoder's.
};

/// Fine-tunes the video classifier. Both views are drawn equally often.
class VideoTask : public TrainingTask {
 public:
  /// `model` must outlive this. `training` must have both views.
  VideoTask(const VideoClassifier& model, VideoSource training, VideoSource validation, const VideoTaskOptions& options,
            Ranks& ranks);

  [[nodiscard]] const TensorMap& parameters() const override { return model_.parameters(); }
  [[nodiscard]] double rate_scale(const std::string& parameter) const override;
  [[nodiscard]] TensorMap draw(std::span<const uint64_t> seeds, int64_t step) const override;
  [[nodiscard]] at::Tensor loss(const TensorMap& samples) const override;
  /// The score is minus the held-out loss, which goes on improving after accuracy has reached its top.
  [[nodiscard]] Validation validate() const override;

 private:
  const VideoClassifier& model_;
  VideoSource training_, validation_;
  std::array<std::vector<size_t>, 2> by_view_;
  VideoTaskOptions options_;
  Ranks& ranks_;
};

}  // namespace sav
