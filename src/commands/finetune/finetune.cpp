#include <algorithm>
#include <random>

#include "analysis/labelled_takes.h"
#include "commands/common/subcommands.h"
#include "commands/finetune/agreement.h"
#include "commands/finetune/final_edits.h"
#include "commands/train/switch_training.h"
#include "core/fail.h"
#include "core/files.h"
#include "core/intervals.h"
#include "models/starter_parts.h"

namespace sav {
namespace {

/// Keeps `count` moments, drawn at random. A smaller count gives a subset of a larger one's.
ShootSet with_label_count(const ShootSet& takes, int64_t count, uint64_t seed) {
  const auto thinned = std::make_shared<std::map<std::string, std::shared_ptr<LabelledShoot>>>();
  std::vector<std::pair<LabelledShoot*, Moment>> moments;
  for (const std::string& key : takes.keys) {
    LabelledShoot* const take = ((*thinned)[key] = std::make_shared<LabelledShoot>(*takes.load(key))).get();
    for (const Moment& moment : std::exchange(take->moments, {})) moments.emplace_back(take, moment);
  }
  if (count < 1 || count > std::ssize(moments)) {
    fail("`samples` is {}, and what is not held out gives {} samples; use 1 to {}", count, moments.size(),
         moments.size());
  }
  std::ranges::shuffle(moments, std::mt19937_64(seed));
  moments.resize(count);
  for (const auto& [take, moment] : moments) take->moments.push_back(moment);
  return {takes.keys, [thinned](const std::string& key) { return thinned->at(key); }};
}

/// Labels say which view is best and not where to cut, so their changes of view stand in for cuts.
Style style_of_labels(const AnalyzedTakes& takes, const MomentOptions& options) {
  const ShootSet shoots = takes.shoots(options);
  double moments = 0, ego = 0, changes = 0;
  for (const std::string& key : shoots.keys) {
    const std::vector<Moment>& all = shoots.load(key)->moments;
    moments += std::ssize(all);
    ego += std::ranges::count(all, View::kEgo, &Moment::target);
    for (size_t i = 1; i < all.size(); ++i) changes += all[i].target != all[i - 1].target ? 1 : 0;
  }
  Time labelled{};
  for (const AnalyzedTake& take : takes.takes) {
    std::vector<TimeSpan> spans(take.labels.size());
    std::ranges::transform(take.labels, spans.begin(), &BestView::span);
    labelled += total_length(union_of(std::move(spans)));
  }
  return {changes * 60 / to_seconds(labelled), ego / moments};
}

/// The model to train from scratch. It holds at most a view classifier, so any text encoder suits it.
StoredModel blank_model(const FinetuneOptions& options, const SettingsChange& change) {
  const nlohmann::json frames = load_model(options.classifier).settings.value("frames", nlohmann::json::object());
  const RunContext context(options.run, {{"frames", frames}}, change);
  StoredModel model{.source = "the new model",
                    .encoders = {{"frames", FrameAnalyzer(context.analysis()).identity()}},
                    .settings = {{"frames", context.settings.stored("frames")}}};
  add_classifier(model, options.classifier);
  return model;
}

SwitchModel new_model(const ShootSet& shoots, const RunContext& context, uint64_t seed) {
  int64_t text_width = 0, frame_width = 0;
  for (const std::string& key : shoots.keys) {
    const std::shared_ptr<const LabelledShoot> labelled = shoots.load(key);
    const AnalyzedShoot& analyzed = labelled->analyzed;
    if (!analyzed.narration.spans.empty()) text_width = analyzed.narration.states.size(1);
    frame_width = analyzed.frames.front().front().picture.size(1);
  }
  return {context.settings.switch_shape(frame_width, text_width), context.settings.switch_compute(context.compute),
          seed};
}

/// What is learned from, whichever kind of labels it came from.
struct TrainingData {
  Split data;
  Style style;
  std::map<std::string, EncoderIdentity> encoders;
};

TrainingResult learn(TrainingData training_data, StoredModel stored, const TrainingFolder& folder,
                     const RunContext& context, const FinetuneOptions& options) {
  const bool fresh = options.detector.empty();
  Split& data = training_data.data;
  if (options.samples) data.training = with_label_count(data.training, *options.samples, options.run.seed);
  const ScorerOptions trained = context.settings.scorer(context.compute);
  SwitchModel model = fresh ? new_model(data.training, context, options.run.seed)
                            : SwitchModel(stored.weights(), trained.shape, trained.compute);

  stored.kind = "selector";
  stored = stored.without_next_view_head();
  for (const auto& [input, identity] : training_data.encoders) {
    stored.encoders[input] = identity;
    stored.settings[input] = context.settings.stored(input);
  }
  stored.set_style(training_data.style);
  return train_switch_model(folder, model, fresh, model.usable_inputs(context.settings.sample), data, context.settings,
                            std::move(stored));
}

/// Measures agreement with the final edits for the naive baselines, the starter, and the model before and after.
void add_agreement(TrainingResult& result, const std::vector<AnalyzedEdit>& edited_shoots, const StoredModel& before,
                   const FinetuneOptions& options, const fs::path& folder) {
  result.agreement = naive_agreement(edited_shoots);
  // Each edits with its own settings, as in sav-select. Where their encoders are the same, the features are in the
  // cache.
  const auto add = [&](std::string name, const StoredModel& model) {
    const RunContext own({.device = options.run.device, .cache = options.run.cache, .ranks = options.run.ranks},
                         model.settings);
    result.agreement.push_back(agreement_of(std::move(name), model, own, edited_shoots));
  };
  add("starter", shipped_starter());
  if (!options.detector.empty()) add("before", with_starters_words(before));
  add("after", load_editing_model(folder));
  result.held_out_s = to_seconds(tested_time(edited_shoots));
  write_file(folder / kAgreementFile, to_json(result.agreement, result.held_out_s));
}

}  // namespace

TrainingResult finetune(const FinetuneOptions& options) { return finetune(options, {}); }

TrainingResult finetune(const FinetuneOptions& options, const SettingsChange& change) {
  if (options.takes.labels.empty() == options.edits.empty()) fail("give either a CSV of best-view labels or `edits`");
  const bool fresh = options.detector.empty();
  const TrainingFolder folder(options.output, options.run,
                              {options.detector, options.classifier, options.takes.labels});
  const StoredModel stored = fresh ? blank_model(options, change) : StoredModel::read(options.detector);
  if (!fresh && !stored.is_switch_model()) {
    fail_in(stored.source, "is a {}; name a model from sav-train detector, or pass an empty `detector`", stored.kind);
  }
  const RunContext context(options.run, stored.settings, change);
  const Settings& settings = context.settings;
  const SampleOptions& sample = settings.sample;
  const bool with_narration = (sample.past_words || sample.next_words) && (fresh || stored.encoders.contains("text"));
  const MomentOptions& moments = settings.moments;

  if (options.edits.empty()) {
    const AnalyzedTakes takes =
        read_takes(options.takes, context.analysis(), settings.dataset, folder.ranks(), stored, with_narration);
    Style style = style_of_labels(takes, moments);
    if (!fresh) style.cuts_per_minute = stored.style().cuts_per_minute;
    const ShootSet shoots = takes.shoots(moments);
    return learn(
        {split_shoots(shoots, settings.switch_task.validation_share, /*test_share=*/0, options.run.seed, "take"), style,
         takes.encoders},
        stored, folder, context, options);
  }
  ViewClassifier::load(stored.weights());  // Refuses a model that cannot rate the cameras.
  ShootAnalyzer analyzer(context.analysis(), stored);
  const std::vector<AnalyzedEdit> edited_shoots =
      analyze_final_edits(options.edits, analyzer, context.cache, with_narration);
  TrainingResult result = learn({split_edits(edited_shoots, moments), taught_style(edited_shoots), analyzer.encoders()},
                                stored, folder, context, options);
  if (ranks_of(options.run).is_leader()) add_agreement(result, edited_shoots, stored, options, folder.path());
  return result;
}

}  // namespace sav
