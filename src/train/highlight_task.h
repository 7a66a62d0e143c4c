#pragma once

#include <functional>
#include <map>

#include "encoders/c3d.h"
#include "models/highlight_model.h"
#include "train/task.h"

namespace sav {

struct SegmentedVideo {
  View view = View::kEgo;
  at::Tensor features;           ///< [segments, width]
  std::vector<bool> highlights;  ///< By segment. Empty for an unlabelled video.
};

struct HighlightTaskOptions {
  int batch = 1;               ///< Sets of segments in the first stage, and runs of them in the second.
  double head_rate_scale = 1;  ///< The head's rate over the embedding's.
  std::function<Validation()> validate;
};

/// What the two stages share. Their losses relate the rows of a batch, so one sample of the Stepper is a whole batch.
class HighlightTask : public TrainingTask {
 public:
  [[nodiscard]] const TensorMap& parameters() const override { return parameters_; }
  [[nodiscard]] double rate_scale(const std::string& parameter) const override;
  [[nodiscard]] Validation validate() const override { return options_.validate(); }

 protected:
  struct Place {
    size_t video = 0;
    int64_t segment = 0;
  };
  /// One view's segments.
  struct Domain {
    std::vector<Place> highlights, others, unlabelled;
  };

  /// `model` and `videos` must outlive this. A view with labels must have both highlights and other segments.
  HighlightTask(const HighlightModel& model, const std::vector<SegmentedVideo>& videos, HighlightTaskOptions options);

  const HighlightModel& model_;
  const std::vector<SegmentedVideo>& videos_;
  HighlightTaskOptions options_;
  TensorMap parameters_;
  std::map<View, Domain> domains_;
};

struct EmbeddingLossOptions {
  double margin = 1.2;
  double reconstruction = 0.5, difference = 1000, classification = 1;  ///< Weights; the triplets have 1.
  int64_t unlabelled_after = 0;                                        ///< In steps.
};

struct HighlightStageOptions {
  int max_steps = 0, batch = 0, validate_every = 0;
  double rate = 0, head_rate = 0;
};

struct HighlightOptions {
  bool uses_c3d = false;  ///< Otherwise segments are described by the frame features.
  double c3d_rate = 0;    ///< Above 0, the first stage tunes C3D too.
  HighlightShape shape;   ///< Without what the data decides: the input's width and the views.
  EmbeddingLossOptions losses;
  bool unlabelled = true;  ///< Whether videos without labels are used.
  bool sequential = true;  ///< Whether there is a second stage.
  HighlightStageOptions stage1, stage2;
};

/// Lets the features' own encoder learn too.
struct EncoderTuning {
  const C3d& encoder;
  double rate_scale = 1;
  std::function<at::Tensor(size_t video, int64_t segment)> pixels;  ///< Of one clip. Called from several threads.
};

/// The first stage: the embedding, with the per-segment detector. From each view a set has two highlights, another
/// segment and an unlabelled one.
class EmbeddingTask : public HighlightTask {
 public:
  EmbeddingTask(const HighlightModel& model, const std::vector<SegmentedVideo>& videos, HighlightTaskOptions options,
                const EmbeddingLossOptions& losses, std::optional<EncoderTuning> tuning = {});

  [[nodiscard]] double rate_scale(const std::string& parameter) const override;
  /// By view: the rows of all anchors, positives, negatives and unlabelled segments in turn, and their ".dropout_keys".
  [[nodiscard]] TensorMap draw(std::span<const uint64_t> seeds, int64_t step) const override;
  [[nodiscard]] at::Tensor loss(const TensorMap& samples) const override;
  /// The terms of the loss by name, before their weights.
  [[nodiscard]] TensorMap terms(const TensorMap& samples) const;

 private:
  [[nodiscard]] at::Tensor rows_of(const std::vector<Place>& places) const;

  EmbeddingLossOptions losses_;
  std::optional<EncoderTuning> tuning_;
};

/// The second stage: the biLSTM detector and the embedding under it, on runs of labelled segments from each view in
/// turn.
class SequenceTask : public HighlightTask {
 public:
  SequenceTask(const HighlightModel& model, const std::vector<SegmentedVideo>& videos, HighlightTaskOptions options)
      : HighlightTask(model, videos, std::move(options)) {}

  /// By view: [runs, length, width], with its ".target" and ".dropout_keys" by row.
  [[nodiscard]] TensorMap draw(std::span<const uint64_t> seeds, int64_t step) const override;
  [[nodiscard]] at::Tensor loss(const TensorMap& samples) const override;
};

}  // namespace sav
