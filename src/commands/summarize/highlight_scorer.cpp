#include "commands/summarize/highlight_scorer.h"

#include "analysis/segment_analyzer.h"
#include "core/fail.h"
#include "cues/segment_cues.h"
#include "models/highlight_model.h"

namespace sav {
namespace {

std::vector<MediaInfo> media_of(const std::vector<VideoToScore>& videos) {
  std::vector<MediaInfo> files(videos.size());
  std::ranges::transform(videos, files.begin(), &VideoToScore::media);
  return files;
}

class TrainingFreeScorer : public HighlightScorer {
 public:
  explicit TrainingFreeScorer(const RunContext& context)
      : weights_(context.settings.interest), context_(context.analysis()) {}

  std::vector<std::vector<double>> score(const std::vector<VideoToScore>& videos) override {
    std::vector<FrameFeatures> made;
    if (!std::ranges::all_of(videos, &VideoToScore::frames)) made = FrameAnalyzer(context_).analyze(media_of(videos));
    std::vector<std::vector<double>> scores;
    for (const VideoToScore& video : videos) {
      const FrameFeatures& frames = made.empty() ? *video.frames : made[scores.size()];
      scores.push_back(
          training_free_scores(frames, context_.frames.rate(), {video.media.duration}, video.speech, weights_));
    }
    return scores;
  }

 private:
  InterestWeights weights_;
  AnalysisContext context_;
};

class TrainedScorer : public HighlightScorer {
 public:
  TrainedScorer(const StoredModel& stored, const RunContext& context)
      : model_(
            HighlightModel::load(stored.weights(), context.settings.highlights.shape.sequence, context.compute.device)),
        analyzer_(context.analysis(),
                  context.settings.highlights.uses_c3d ? std::optional(stored.weights() / kStoredC3d) : std::nullopt) {
    // A model brings its own C3D.
    if (analyzer_.c3d() == nullptr) stored.require_encoder(analyzer_.input(), analyzer_.identity());
  }

  std::vector<std::vector<double>> score(const std::vector<VideoToScore>& videos) override {
    std::vector<std::vector<double>> scores;
    for (const at::Tensor& features : analyzer_.analyze(media_of(videos))) {
      scores.push_back(model_.scores(features, videos[scores.size()].view));
    }
    return scores;
  }

 private:
  HighlightModel model_;
  SegmentAnalyzer analyzer_;
};

}  // namespace

std::unique_ptr<HighlightScorer> training_free_scorer(const RunContext& context) {
  return std::make_unique<TrainingFreeScorer>(context);
}

std::unique_ptr<HighlightScorer> trained_scorer(const StoredModel& model, const RunOptions& run) {
  if (model.kind != kHighlightModelKind) {
    fail_in(model.source, "is a {}, which cannot find highlights; name a folder that sav-train highlights wrote",
            model.kind);
  }
  // These settings stay as the model was trained, whatever the run's are.
  const auto as_trained = [trained = read_settings({}, model.settings)](Settings& settings) {
    settings.highlights.uses_c3d = trained.highlights.uses_c3d;
    settings.highlights.shape.sequence = trained.highlights.shape.sequence;
    settings.frames.per_second = trained.frames.per_second;
  };
  return std::make_unique<TrainedScorer>(model, RunContext(run, model.settings, as_trained));
}

}  // namespace sav
