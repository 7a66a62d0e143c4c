#include <algorithm>
#include <random>

#include "core/fail.h"
#include "core/files.h"
#include "models/heads.h"
#include "pipeline/outputs.h"
#include "pipeline/switch_settings.h"
#include "pipeline/switch_training.h"
#include "pipeline/takes.h"
#include "sav/learn.h"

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
    fail("--labels is {}, and the takes that are not held out give {} samples; use 1 to {}", count, moments.size(),
         moments.size());
  }
  std::ranges::shuffle(moments, std::mt19937_64(seed));
  moments.resize(count);
  for (const auto& [take, moment] : moments) take->moments.push_back(moment);
  return {takes.keys, [thinned](const std::string& key) { return thinned->at(key); }};
}

/// Labels say which view is best and not where to cut, so their changes of view stand in for cuts.
nlohmann::json style_of_labels(const Takes& takes, const MomentOptions& options) {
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
  return {{"cuts_per_minute", changes * 60 / to_seconds(labelled)}, {"ego_share", ego / moments}};
}

/// A model that is only a view classifier, and so puts no demand on the text features.
StoredModel classifier_of(const StoredModel& source) {
  StoredModel model{.source = source.source,
                    .encoders = {{"frames", source.encoders.at("frames")}},
                    .settings = {{"frames", source.settings.at("frames")}}};
  ViewClassifier::load(source.weights()).store(model.tensors);
  return model;
}

SwitchModel new_model(const Takes& takes, const Workbench& bench) {
  int64_t text_width = 0;
  for (const Take& take : takes.takes) {
    if (!take.scene.speech.spans.empty()) text_width = take.scene.speech.states.size(1);
  }
  const int64_t frame_width = takes.takes.front().scene.frames.front().front().picture.size(1);
  return {switch_shape(bench.config, frame_width, text_width), bench.compute};
}

}  // namespace

TrainingResult finetune(const FinetuneOptions& options) {
  const bool fresh = options.detector.empty();
  const TrainingFolder folder(options.output, options.run);
  require_writable(options.output / StoredModel::kFileName,
                   {options.detector, options.detector / StoredModel::kFileName}, true);
  StoredModel stored = fresh ? classifier_of(load_model(options.classifier)) : StoredModel::read(options.detector);
  if (!fresh && !is_switch_model(stored)) {
    fail_in(stored.source, "is a {}; name a model from sav-train detector, or pass --from-scratch", stored.kind);
  }
  const Workbench bench(options.run, stored.settings);
  const Config& config = bench.config;
  const SampleOptions sample = sample_options(config, /*selector=*/true);
  const bool with_words = (sample.past_words || sample.next_words) && (fresh || stored.encoders.contains("text"));
  const Takes takes = read_takes(options.takes, bench, stored, with_words);

  const MomentOptions moments = moment_options(config);
  Split data = split_recordings(takes.recordings(history_rule(config), moments), config, options.run.seed, "take");
  if (options.label_count) data.training = with_label_count(data.training, *options.label_count, options.run.seed);

  at::manual_seed(options.run.seed);
  SwitchModel model = fresh ? new_model(takes, bench) : LoadedSwitchModel(stored, config, bench.compute).model;
  stored.kind = "selector";
  for (const auto& [input, identity] : takes.encoders) {
    stored.encoders[input] = identity;
    stored.settings[input] = config.at(input);
  }
  nlohmann::json style = style_of_labels(takes, moments);
  if (!fresh) style["cuts_per_minute"] = stored.measurements["style"]["cuts_per_minute"];
  stored.measurements["style"] = style;
  return folder.train(model, fresh, sample, std::move(data), config, "finetune", std::move(stored));
}

}  // namespace sav
