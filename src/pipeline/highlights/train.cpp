#include "core/fail.h"
#include "core/files.h"
#include "core/text.h"
#include "metrics/summary_metrics.h"
#include "pipeline/highlights/data.h"
#include "pipeline/highlights/scorer.h"
#include "pipeline/highlights/segment_analyzer.h"
#include "pipeline/training_folder.h"
#include "train/highlight_task.h"
#include "train/team.h"

namespace sav {
namespace {

using nlohmann::json;

constexpr double kHighlightSecondBeta = 0.99;
constexpr double kNoClipping = 1e30;

Weights pretrained_c3d(const HighlightTrainingOptions& options, const Config& config) {
  if (uses_c3d(config) && options.weights.empty()) {
    fail("C3D starts from pretrained weights; pass --weights c3d.pickle, from its PyTorch port for Sports-1M");
  }
  const bool tunes = config.number("highlights.c3d_rate", 0, 1) > 0;
  if (!uses_c3d(config) && (tunes || !options.weights.empty())) {
    fail("{} is for C3D, and these settings use the frame features; add --set highlights.features=c3d",
         tunes ? "highlights.c3d_rate" : "--weights");
  }
  return uses_c3d(config) ? Weights::read(options.weights, {options.weights}) : Weights("", {});
}

/// Both stages of one run.
class HighlightTrainer {
 public:
  explicit HighlightTrainer(const HighlightTrainingOptions& options)
      : options_(options),
        last_folder_(options.output, options.run, {options.weights}),
        bench_(options.run),
        sets_(read_highlight_data(options.data, config_)) {}

  HighlightTrainingResult run() {
    const bool sequential = config_.flag("highlights.sequential");
    std::optional<TrainingFolder> per_segment;
    if (sequential || options_.run.force) {
      per_segment.emplace(last_folder_.path() / kPerSegmentFolder, options_.run, std::vector{options_.weights});
    }
    const TrainingFolder& first_folder = sequential ? *per_segment : last_folder_;
    const Weights c3d = pretrained_c3d(options_, config_);
    choose_videos();
    std::optional<SegmentAnalyzer> analyzer(std::in_place, bench_, c3d);
    analyze(*analyzer);
    // Neither stage of an earlier run may pass for one of this run.
    if (options_.run.force) {
      last_folder_.clear();
      per_segment->clear();
    }
    train_embedding(first_folder, *analyzer);
    if (!sequential) return result_;

    const StoredModel first = StoredModel::read(first_folder.path());
    if (tunes_c3d()) analyze(analyzer.emplace(bench_, first.weights() / kStoredC3d));
    train_sequences(first, *analyzer);
    return result_;
  }

 private:
  [[nodiscard]] bool tunes_c3d() const { return config_.number("highlights.c3d_rate", 0, 1) > 0; }

  void choose_videos() {
    const auto wanted = [&](const HighlightVideo& video) {
      if (video.split == "test" || (video.view == View::kEgo && options_.exo_only)) return false;
      return video.shows_labels() || (video.split != "val" && config_.flag("highlights.unlabelled"));
    };
    for (const HighlightSet& set : sets_) {
      for (const PresentVideo& video : present_videos(set, wanted)) {
        const HighlightVideo& listed = *video.listed;
        (listed.split == "val" ? held_out_ : training_).push_back(video);
        (listed.split == "val" ? held_out_keys_ : stored_.trained_on).insert(bench_.store.key_of(video.media.path));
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
    for (const std::vector<PresentVideo>* group : {&training_, &held_out_}) {
      for (const PresentVideo& video : *group) files.push_back(video.media);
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
    HighlightShape shape{.input_width = videos_.front().features.size(1),
                         .hidden_width = config_.whole("highlights.hidden_width", 1, 16384),
                         .width = config_.whole("highlights.width", 1, 4096),
                         .head_width = config_.whole("highlights.head_width", 1, 16384),
                         .lstm_width = sequential ? config_.whole("highlights.lstm_width", 1, 4096) : 0,
                         .sequence = config_.whole("highlights.lstm_segments", 1, 10'000),
                         .dropout = config_.number("highlights.dropout", 0, 0.9)};
    for (const SegmentedVideo& video : videos_) shape.views.insert(video.view);
    at::manual_seed(options_.run.seed);
    return {shape, bench_.compute.device};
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

  [[nodiscard]] HighlightTaskOptions task_options(const std::string& stage, const HighlightModel& model,
                                                  const C3d* learning) const {
    return {config_.whole(stage + ".batch", 1, 65536), config_.number(stage + ".head_rate", 1e-12, 1e6) / rate(stage),
            [this, &model, learning] { return validate(model, learning); }};
  }

  [[nodiscard]] double rate(const std::string& stage) const { return config_.number(stage + ".rate", 1e-12, 1e6); }

  /// `later` is the settings that a resumed run of this stage may change.
  void train_stage(const TrainingFolder& folder, const std::string& stage, const json& later, const TrainingTask& task,
                   const HighlightModel& model, const C3d* c3d) {
    json identity{config_.at("highlights"), stored_.encoders, stored_.trained_on, held_out_keys_};
    if (c3d == nullptr) identity.push_back(config_.at("frames.per_second"));
    identity[0].merge_patch(later);
    for (const SegmentedVideo& video : videos_) identity.push_back({video.view, video.highlights});
    const LoopOptions loop{.step = {.clip_norm = kNoClipping, .second_beta = kHighlightSecondBeta},
                           .rate = rate(stage),
                           .max_steps = config_.whole(stage + ".max_steps", 1, 1'000'000'000),
                           .validate_every = config_.whole(stage + ".validate_every", 1, 1'000'000'000),
                           .patience = std::numeric_limits<int>::max()};
    stored_.settings = {{"highlights", config_.at("highlights")}};
    if (c3d == nullptr) stored_.settings["frames"] = config_.at("frames");
    const auto store = [&](TensorMap& tensors) {
      model.store(tensors);
      if (c3d == nullptr) return;
      for (const auto& [name, tensor] : c3d->parameters()) tensors[kStoredC3d + ("." + name)] = tensor.detach();
    };
    result_.steps += folder.train(task, folder.resumable(loop, identity), stored_, store).steps;
  }

  void train_embedding(const TrainingFolder& folder, const SegmentAnalyzer& analyzer) {
    const std::string stage = "highlights.stage1";
    HighlightModel model = new_model(/*sequential=*/false);
    std::vector<at::Tensor> features(videos_.size());
    std::ranges::transform(videos_, features.begin(), &SegmentedVideo::features);
    model.standardize_by(at::cat(features));

    std::optional<EncoderTuning> tuning;
    if (tunes_c3d()) {
      tuning.emplace(*analyzer.c3d(), config_.number("highlights.c3d_rate", 0, 1) / rate(stage),
                     [this](size_t video, int64_t segment) { return read_segment(training_[video].media, segment); });
    }
    const EmbeddingLossOptions losses{
        config_.number("highlights.margin", 0, 2), config_.number("highlights.reconstruction", 0, 1e6),
        config_.number("highlights.difference", 0, 1e6), config_.number("highlights.classification", 0, 1e6),
        config_.whole("highlights.unlabelled_after", 0, 1'000'000'000)};
    spdlog::info("Stage 1: the embedding and the per-segment detector");
    const EmbeddingTask task(model, videos_, task_options(stage, model, tuning ? analyzer.c3d() : nullptr), losses,
                             tuning);
    train_stage(folder, stage, {{"stage1", {{"max_steps", nullptr}}}, {"stage2", nullptr}}, task, model,
                analyzer.c3d());
  }

  void train_sequences(const StoredModel& first, const SegmentAnalyzer& analyzer) {
    const std::string stage = "highlights.stage2";
    HighlightModel model = new_model(/*sequential=*/true);
    model.take_embedding(first.weights());
    spdlog::info("Stage 2: the biLSTM detector");
    const SequenceTask task(model, videos_, task_options(stage, model, nullptr));
    train_stage(last_folder_, stage, {{"stage2", {{"max_steps", nullptr}}}}, task, model, analyzer.c3d());
  }

  const HighlightTrainingOptions& options_;
  TrainingFolder last_folder_;
  Workbench bench_;
  const Config& config_ = bench_.config;
  std::vector<HighlightSet> sets_;
  std::vector<PresentVideo> training_, held_out_;
  std::vector<SegmentedVideo> videos_;  ///< Of `training_`.
  std::vector<at::Tensor> held_out_features_;
  std::set<std::string> held_out_keys_;
  StoredModel stored_{.kind = kHighlightModelKind};
  HighlightTrainingResult result_;
};

}  // namespace

HighlightTrainingResult train_highlights(const HighlightTrainingOptions& options) {
  Team::current().require_alone("training a highlight model");
  return HighlightTrainer(options).run();
}

}  // namespace sav
