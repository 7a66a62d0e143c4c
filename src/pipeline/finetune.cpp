#include <algorithm>
#include <random>

#include "core/fail.h"
#include "core/files.h"
#include "pipeline/agreement.h"
#include "pipeline/final_edits.h"
#include "pipeline/switch_settings.h"
#include "pipeline/switch_training.h"
#include "pipeline/takes.h"
#include "sav/train.h"
#include "train/team.h"

namespace sav {
namespace {

/// Keeps `count` moments, drawn at random. A smaller count gives a subset of a larger one's.
Recordings with_label_count(const Recordings& takes, int64_t count, uint64_t seed) {
  const auto thinned = std::make_shared<std::map<std::string, std::shared_ptr<Recording>>>();
  std::vector<std::pair<Recording*, Moment>> moments;
  for (const std::string& key : takes.keys) {
    Recording* const take = ((*thinned)[key] = std::make_shared<Recording>(*takes.load(key))).get();
    for (const Moment& moment : std::exchange(take->moments, {})) moments.emplace_back(take, moment);
  }
  if (count < 1 || count > std::ssize(moments)) {
    fail("--samples is {}, and what is not held out gives {} samples; use 1 to {}", count, moments.size(),
         moments.size());
  }
  std::ranges::shuffle(moments, std::mt19937_64(seed));
  moments.resize(count);
  for (const auto& [take, moment] : moments) take->moments.push_back(moment);
  return {takes.keys, [thinned](const std::string& key) { return thinned->at(key); }};
}

/// Labels say which view is best and not where to cut, so their changes of view stand in for cuts.
Style style_of_labels(const Takes& takes, const MomentOptions& options) {
  const Recordings recordings = takes.recordings(HistoryRule::kEnded, options);
  double moments = 0;
  double ego = 0;
  double changes = 0;
  for (const std::string& key : recordings.keys) {
    const std::vector<Moment>& all = recordings.load(key)->moments;
    moments += std::ssize(all);
    ego += std::ranges::count(all, View::kEgo, &Moment::target);
    for (size_t i = 1; i < all.size(); ++i) changes += all[i].target != all[i - 1].target ? 1 : 0;
  }
  Time labelled{};
  for (const Take& take : takes.takes) {
    Time covered{};
    std::vector<BestView> labels = take.labels;
    std::ranges::sort(labels, {}, [](const BestView& label) { return label.span.begin; });
    for (const BestView& label : labels) {
      labelled += std::max(Time{}, label.span.end - std::max(covered, label.span.begin));
      covered = std::max(covered, label.span.end);
    }
  }
  return {changes * 60 / to_seconds(labelled), ego / moments};
}

/// At most a view classifier, which puts no demand on the text features.
StoredModel blank_model(const FinetuneOptions& options) {
  const nlohmann::json frames = load_model(options.classifier).settings.value("frames", nlohmann::json::object());
  const Workbench bench(options.run, {{"frames", frames}});
  StoredModel model{.source = "the new model",
                    .encoders = {{"frames", FrameAnalyzer(bench).identity()}},
                    .settings = {{"frames", bench.config.at("frames")}}};
  add_classifier(model, options.classifier);
  return model;
}

SwitchModel new_model(const Recordings& recordings, const Workbench& bench) {
  int64_t text_width = 0;
  int64_t frame_width = 0;
  for (const std::string& key : recordings.keys) {
    const std::shared_ptr<const Recording> recording = recordings.load(key);
    const Scene& scene = recording->scene;
    if (!scene.speech.spans.empty()) text_width = scene.speech.states.size(1);
    frame_width = scene.frames.front().front().picture.size(1);
  }
  return {switch_shape(bench.config, frame_width, text_width), switch_compute(bench.config, bench.compute)};
}

/// What is learned from, whichever kind of labels it came from.
struct Lessons {
  Split data;
  Style style;
  std::map<std::string, EncoderIdentity> encoders;
};

TrainingResult learn(Lessons lessons, StoredModel stored, const TrainingFolder& folder, const Workbench& bench,
                     const FinetuneOptions& options) {
  const bool fresh = options.detector.empty();
  Split& data = lessons.data;
  if (options.samples) data.training = with_label_count(data.training, *options.samples, options.run.seed);
  at::manual_seed(options.run.seed);
  SwitchModel model =
      fresh ? new_model(data.training, bench) : LoadedSwitchModel(stored, bench.config, bench.compute).model;
  SampleOptions sample = sample_options(bench.config, /*selector=*/true);
  if (model.shape().text_width == 0) sample.past_words = sample.next_words = false;
  stored.kind = "selector";
  for (const auto& [input, identity] : lessons.encoders) {
    stored.encoders[input] = identity;
    stored.settings[input] = bench.config.at(input);
  }
  stored.measurements["style"] = {{"cuts_per_minute", lessons.style.cuts_per_minute},
                                  {"ego_share", lessons.style.ego_share}};
  return train_switch_model(folder, model, fresh, sample, std::move(data), bench.config, "finetune", std::move(stored));
}

/// The final edits themselves, one camera throughout, the starter, the model before and the model after.
void add_agreement(TrainingResult& result, const std::vector<FinalCut>& cuts, const StoredModel& before,
                   const Workbench& bench, const FinetuneOptions& options, const fs::path& folder) {
  // The starter has encoders and settings of its own. Where they are the model's too, its features are in the cache.
  const StoredModel starter = load_model({});
  const Workbench starter_bench({.device = options.run.device, .cache = options.run.cache}, starter.settings);
  result.agreement = naive_agreement(cuts);
  result.agreement.push_back(agreement_of("starter", starter, starter_bench, cuts));
  if (!options.detector.empty()) result.agreement.push_back(agreement_of("before", before, bench, cuts));
  result.agreement.push_back(agreement_of("after", StoredModel::read(folder), bench, cuts));
  result.held_out_s = to_seconds(tested_time(cuts));
  write_file(folder / kAgreementFile, to_json(result.agreement, result.held_out_s));
}

}  // namespace

TrainingResult finetune(const FinetuneOptions& options) {
  if (options.takes.labels.empty() == options.edits.empty()) fail("give either a CSV of best-view labels or --edit");
  const bool fresh = options.detector.empty();
  const TrainingFolder folder(options.output, options.run,
                              {options.detector, options.classifier, options.takes.labels});
  const StoredModel stored = fresh ? blank_model(options) : StoredModel::read(options.detector);
  if (!fresh && !is_switch_model(stored)) {
    fail_in(stored.source, "is a {}; name a model from sav-train detector, or pass --from-scratch", stored.kind);
  }
  const Workbench bench(options.run, stored.settings);
  const Config& config = bench.config;
  const SampleOptions sample = sample_options(config, /*selector=*/true);
  const bool with_words = (sample.past_words || sample.next_words) && (fresh || stored.encoders.contains("text"));
  const MomentOptions moments = moment_options(config);

  if (options.edits.empty()) {
    const Takes takes = read_takes(options.takes, bench, stored, with_words);
    Style style = style_of_labels(takes, moments);
    if (!fresh) style.cuts_per_minute = learned_style(stored).cuts_per_minute;
    const Recordings recordings = takes.recordings(history_rule(config), moments);
    return learn({split_recordings(recordings, config, options.run.seed, "take"), style, takes.encoders}, stored,
                 folder, bench, options);
  }
  SceneAnalyzer analyzer(bench, stored);
  const std::vector<FinalCut> cuts = read_final_cuts(options.edits, analyzer, bench, with_words);
  TrainingResult result = learn({split_cuts(cuts, stored, moments), taught_style(cuts), analyzer.encoders()}, stored,
                                folder, bench, options);
  if (Team::current().leads()) add_agreement(result, cuts, stored, bench, options, folder.path());
  return result;
}

}  // namespace sav
