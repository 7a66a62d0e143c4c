#include "analysis/segment_analyzer.h"
#include "commands/common/highlight_videos.h"
#include "commands/common/subcommands.h"
#include "commands/summarize/highlight_scorer.h"
#include "commands/train/training_folder.h"
#include "core/fail.h"
#include "core/text.h"
#include "metrics/summary_metrics.h"
#include "train/highlight_task.h"

namespace sav {
namespace {

using nlohmann::json;

constexpr double kSecondBeta = 0.99;
constexpr double kNoClipping = 1e30;

std::optional<Weights> pretrained_c3d(const HighlightTrainingOptions& options, const HighlightOptions& highlights) {
  if (highlights.uses_c3d && options.weights.empty()) {
    fail("C3D starts from pretrained weights; pass `weights` c3d.pickle, from its PyTorch port for Sports-1M");
  }
  if (highlights.uses_c3d) return Weights::read(options.weights, {options.weights});
  if (highlights.c3d_rate > 0 || !options.weights.empty()) {
    fail("{} is for C3D, and these settings use the frame features; add `settings` highlights.features=c3d",
         highlights.c3d_rate > 0 ? "highlights.c3d_rate" : "`weights`");
  }
  return std::nullopt;
}

/// Both stages of one run.
class HighlightTrainer {
 public:
  HighlightTrainer(const HighlightTrainingOptions& options, const SettingsChange& change)
      : options_(options),
        last_folder_(options.output, options.run, {options.weights}),
        context_(options.run, json::object(), change),
        sets_(read_highlight_sets(options.data, settings_.fpvsum)) {}

  HighlightTrainingResult run() {
    const bool sequential = highlights_.sequential;
    std::optional<TrainingFolder> per_segment;
    if (sequential || options_.run.force) {
      per_segment.emplace(last_folder_.path() / kPerSegmentFolder, options_.run, std::vector{options_.weights});
    }
    const TrainingFolder& first_folder = sequential ? *per_segment : last_folder_;
    const std::optional<Weights> c3d = pretrained_c3d(options_, highlights_);
    choose_videos();
    std::optional<SegmentAnalyzer> analyzer(std::in_place, context_.analysis(), c3d);
    analyze(*analyzer);
    // Neither stage of an earlier run may pass for one of this run.
    if (options_.run.force) {
      last_folder_.clear();
      per_segment->clear();
    }
    train_embedding(first_folder, *analyzer);
    if (!sequential) return result_;

    const StoredModel first = StoredModel::read(first_folder.path());
    if (tunes_c3d()) analyze(analyzer.emplace(context_.analysis(), first.weights() / kStoredC3d));
    train_sequences(first, *analyzer);
    return result_;
  }

 private:
  [[nodiscard]] bool tunes_c3d() const { return highlights_.c3d_rate > 0; }

  void choose_videos() {
    const auto wanted = [&](const HighlightVideo& video) {
      if (video.split == "test" || (video.view == View::kEgo && options_.exo_only)) return false;
      return video.shows_labels() || (video.split != "val" && highlights_.unlabelled);
    };
    for (const HighlightSet& set : sets_) {
      for (const HighlightFile& video : open_videos(set, wanted)) {
        const HighlightVideo& listed = *video.listed;
        (listed.split == "val" ? held_out_ : training_).push_back(video);
        (listed.split == "val" ? held_out_keys_ : stored_.trained_on).insert(context_.cache.key_of(video.media.path));
        if (listed.split == "val") continue;
        ++(!listed.shows_labels() ? result_.unlabelled_videos
                                  : (listed.view == View::kEgo ? result_.ego_videos : result_.exo_videos));
      }
    }
    if (result_.ego_videos + result_.exo_videos == 0) {
      fail(
          "there is no labelled {}video to train on; put the videos beside their labels, and not all in the test split",
          options_.exo_only ? "third-person " : "");
    }
    spdlog::info("Training on {} first-person and {} third-person videos with labels, and {} without",
                 result_.ego_videos, result_.exo_videos, result_.unlabelled_videos);
  }

  void analyze(SegmentAnalyzer& analyzer) {
    std::vector<MediaInfo> files;
    for (const std::vector<HighlightFile>* group : {&training_, &held_out_}) {
      for (const HighlightFile& video : *group) files.push_back(video.media);
    }
    const std::vector<at::Tensor> features = analyzer.analyze(files);
    held_out_features_.assign(features.begin() + std::ssize(training_), features.end());
    videos_.clear();
    std::map<View, bool> has_highlights;
    for (const auto& [listed, media] : training_) {
      SegmentedVideo& video = videos_.emplace_back(SegmentedVideo{listed->view, features[videos_.size()]});
      if (!listed->shows_labels()) continue;
      video.highlights = highlights_of(segment_means(listed->labels.scores, {media.duration}));
      has_highlights[video.view] |= std::ranges::count(video.highlights, true) > 0;
    }
    for (const auto& [view, has_some] : has_highlights) {
      if (!has_some)
        fail("no {} video has a 2 s segment that ranks above another; label longer videos", to_string(view));
    }
    stored_.encoders[analyzer.input()] = analyzer.identity();
  }

  [[nodiscard]] HighlightModel new_model(bool sequential) const {
    HighlightShape shape = highlights_.shape;
    shape.input_width = videos_.front().features.size(1);
    if (!sequential) shape.lstm_width = 0;
    for (const SegmentedVideo& video : videos_) shape.views.insert(video.view);
    return {shape, context_.compute.device, options_.run.seed};
  }

  /// `learning` is the encoder while it is being tuned, and else null.
  [[nodiscard]] Validation validate(const HighlightModel& model, const C3d* learning) const {
    if (held_out_.empty()) return {};
    std::vector<SummaryMeasures> videos;
    for (const auto& [listed, media] : held_out_) {
      const at::Tensor features = learning ? encode_segments(*learning, media) : held_out_features_[videos.size()];
      videos.push_back(measure_summary(model.scores(features, listed->view), {media.duration}, listed->labels));
    }
    const SummaryMeasures mean = mean_measures(videos);
    return {mean.pr_area, {{"ap", 100 * mean.pr_area}, {"f_measure", 100 * mean.f_measure}}};
  }

  [[nodiscard]] HighlightTaskOptions task_options(const HighlightStageOptions& stage, const HighlightModel& model,
                                                  const C3d* learning) const {
    return {stage.batch, stage.head_rate / stage.rate, [this, &model, learning] { return validate(model, learning); }};
  }

  /// `later` is the settings that a resumed run of this stage may change.
  void train_stage(const TrainingFolder& folder, const HighlightStageOptions& stage, const json& later,
                   const TrainingTask& task, const HighlightModel& model, const C3d* c3d) {
    json identity{settings_.stored("highlights"), stored_.encoders, stored_.trained_on, held_out_keys_};
    if (c3d == nullptr) identity.push_back(settings_.stored("frames.per_second"));
    for (json& encoder : identity[1]) encoder.erase("feature_id");  // Stored checkpoints were hashed without it.
    identity[0].merge_patch(later);
    for (const SegmentedVideo& video : videos_) identity.push_back({video.view, video.highlights});
    const LoopOptions loop{.step = {.clip_norm = kNoClipping, .second_beta = kSecondBeta},
                           .rate = stage.rate,
                           .max_steps = stage.max_steps,
                           .validate_every = stage.validate_every,
                           .patience = std::numeric_limits<int>::max()};
    stored_.settings = {{"highlights", settings_.stored("highlights")}};
    if (c3d == nullptr) stored_.settings["frames"] = settings_.stored("frames");
    const auto store = [&](TensorMap& tensors) {
      model.store(tensors);
      if (c3d == nullptr) return;
      for (const auto& [name, tensor] : c3d->parameters()) tensors[kStoredC3d + ("." + name)] = tensor.detach();
    };
    result_.steps += folder.train(task, folder.resumable(loop, identity), stored_, store).steps;
  }

  void train_embedding(const TrainingFolder& folder, const SegmentAnalyzer& analyzer) {
    const HighlightStageOptions& stage = highlights_.stage1;
    HighlightModel model = new_model(/*sequential=*/false);
    std::vector<at::Tensor> features(videos_.size());
    std::ranges::transform(videos_, features.begin(), &SegmentedVideo::features);
    model.standardize_by(at::cat(features));

    std::optional<EncoderTuning> tuning;
    if (tunes_c3d()) {
      tuning.emplace(*analyzer.c3d(), highlights_.c3d_rate / stage.rate,
                     [this](size_t video, int64_t segment) { return read_segment(training_[video].media, segment); });
    }
    spdlog::info("Stage 1: the embedding and the per-segment detector");
    const EmbeddingTask task(model, videos_, task_options(stage, model, tuning ? analyzer.c3d() : nullptr),
                             highlights_.losses, tuning);
    train_stage(folder, stage, {{"stage1", {{"max_steps", nullptr}}}, {"stage2", nullptr}}, task, model,
                analyzer.c3d());
  }

  void train_sequences(const StoredModel& first, const SegmentAnalyzer& analyzer) {
    const HighlightStageOptions& stage = highlights_.stage2;
    HighlightModel model = new_model(/*sequential=*/true);
    model.take_embedding(first.weights());
    spdlog::info("Stage 2: the biLSTM detector");
    const SequenceTask task(model, videos_, task_options(stage, model, nullptr));
    train_stage(last_folder_, stage, {{"stage2", {{"max_steps", nullptr}}}}, task, model, analyzer.c3d());
  }

  const HighlightTrainingOptions& options_;
  TrainingFolder last_folder_;
  RunContext context_;
  const Settings& settings_ = context_.settings;
  const HighlightOptions& highlights_ = settings_.highlights;
  std::vector<HighlightSet> sets_;
  std::vector<HighlightFile> training_, held_out_;
  std::vector<SegmentedVideo> videos_;  ///< Of `training_`.
  std::vector<at::Tensor> held_out_features_;
  std::set<std::string> held_out_keys_;
  StoredModel stored_{.kind = kHighlightModelKind};
  HighlightTrainingResult result_;
};

}  // namespace

HighlightTrainingResult train_highlights(const HighlightTrainingOptions& options) {
  return train_highlights(options, {});
}

HighlightTrainingResult train_highlights(const HighlightTrainingOptions& options, const SettingsChange& change) {
  ranks_of(options.run).require_single_process("training a highlight model");
  return HighlightTrainer(options, change).run();
}

}  // namespace sav
