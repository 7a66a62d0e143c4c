#include <algorithm>

#include "analysis/labelled_takes.h"
#include "commands/eval/folds.h"
#include "commands/train/training_folder.h"
#include "core/fail.h"
#include "core/files.h"
#include "core/output_set.h"
#include "core/text.h"
#include "metrics/evaluation_text.h"
#include "metrics/predictions_file.h"
#include "models/starter_parts.h"
#include "samples/corpus_shoots.h"
#include "sav/evaluation.h"
#include "scoring/baselines/naive.h"
#include "scoring/predictions.h"

namespace sav {
namespace {

struct ScorerOutput {
  std::string scorer;
  std::vector<SwitchPrediction> predictions;
  bool is_held_out = true;
};

/// Leaves out what `model` was trained on. Says whether enough is left to leave out what chose its best step too.
bool keep_unseen(const StoredModel& model, ShootSet& shoots, const std::string& what) {
  const auto leave_out = [&](const std::set<std::string>& seen) {
    return static_cast<int64_t>(std::erase_if(shoots.keys, [&](const std::string& key) { return seen.contains(key); }));
  };
  int64_t seen = leave_out(model.trained_on);
  if (shoots.keys.empty()) fail_in(model.source, "was trained on every {} here; evaluate it on others", what);
  // The first release did not record which of the rest chose the best step.
  const bool knows_the_rest = seen == 0 || !model.validated_on.empty();
  const bool is_held_out = knows_the_rest && std::ranges::any_of(shoots.keys, [&](const std::string& key) {
                             return !model.validated_on.contains(key) && !shoots.load(key)->moments.empty();
                           });
  if (is_held_out) seen += leave_out(model.validated_on);
  if (seen > 0) spdlog::info("Leaving out the {} that the model was trained on", counted(seen, what));
  return is_held_out;
}

bool learned_from(const StoredModel& model, const Corpus& corpus) {
  return std::ranges::any_of(corpus.keys(), [&](const std::string& key) { return model.trained_on.contains(key); });
}

/// The starter's next-view head is the only part of it that has learned from edited videos.
StoredModel fair_on(const Corpus& corpus, StoredModel starter) {
  if (!learned_from(starter, corpus)) return starter;
  spdlog::info(
      "The starter's next-view head learned from videos of this corpus, so the starter goes by the words alone");
  starter.trained_on.clear();
  return starter.without_next_view_head();
}

void add_baselines(std::vector<ScorerOutput>& outputs, const ShootSet& shoots, const RunOptions& run) {
  for (const ScorerFactory& baseline : naive_baselines(run.seed))
    outputs.push_back({baseline.name(), run_scorer(baseline, shoots, ranks_of(run))});
}

ShootSet test_videos(const Corpus& corpus, const Settings& settings, const EvaluationOptions& options) {
  ShootSet videos = corpus_shoots(corpus, settings.moments, options.truth);
  require_switches(videos, options.truth.empty() ? options.corpus : options.truth);
  return videos;
}

std::vector<ScorerOutput> run_on_corpus(const EvaluationOptions& options) {
  StoredModel model = load_model(options.model);
  require_view_model(model);
  const Corpus corpus(options.corpus);
  // Another corpus has other file names.
  if (model.settings.contains("teach") && !learned_from(model, corpus)) model.settings["teach"].erase("source");
  const Settings settings = read_settings(options.run, model.settings);
  require_suited(model, settings.frames.per_second, corpus);
  if (!model.is_switch_model()) model = fair_on(corpus, std::move(model));
  ShootSet videos = test_videos(corpus, settings, options);
  for (auto* seen : {&model.trained_on, &model.validated_on}) add_same_sources(*seen, videos, corpus.keys());
  const bool is_held_out = keep_unseen(model, videos, "video");
  const auto factory = ScorerFactory::for_predicting(model, settings.scorer(compute_of(options.run, settings)));
  std::vector<ScorerOutput> outputs{{factory.name(), run_scorer(factory, videos, ranks_of(options.run)), is_held_out}};
  add_baselines(outputs, videos, options.run);
  return outputs;
}

std::vector<ScorerOutput> cross_validate_on_corpus(const EvaluationOptions& options) {
  Ranks& ranks = ranks_of(options.run);
  ranks.require_single_process("cross-validation");
  const Settings settings = read_settings(options.run);
  const Corpus corpus(options.corpus);
  const ShootSet videos = test_videos(corpus, settings, options);
  const ScratchFolder models;
  const FoldDetectors detectors(options.corpus, split_folds(videos, options.folds, options.run.seed, corpus.keys()),
                                models.path(), options.run);
  const ScorerOptions scorer = settings.scorer(compute_of(options.run, settings));
  std::vector<ScorerOutput> outputs{{"detector", detectors.predict(videos, scorer, ranks)}};
  const StoredModel& starter = shipped_starter();
  const auto suits = [&](const auto& encoder) { return starter.encoders.at(encoder.first).suits(encoder.second); };
  if (std::ranges::all_of(corpus.info().encoders, suits)) {
    outputs.push_back(
        {starter.kind, run_scorer(ScorerFactory::for_predicting(fair_on(corpus, starter), scorer), videos, ranks)});
  }
  add_baselines(outputs, videos, options.run);
  return outputs;
}

std::vector<ScorerOutput> run_on_takes(const EvaluationOptions& options) {
  const StoredModel model = load_editing_model(options.model);
  require_view_model(model);
  const RunContext context(options.run, model.settings);
  Ranks& ranks = ranks_of(options.run);
  const AnalyzedTakes takes = read_takes(options.takes, context.analysis(), context.settings.dataset, ranks, model,
                                         model.encoders.contains("text"));
  const ScorerOptions scorer = context.settings.scorer(context.compute);
  MomentOptions moments = context.settings.moments;
  ShootSet shoots = takes.shoots(moments);
  const bool is_held_out = keep_unseen(model, shoots, "take");
  // The paper measures a trained model's choice of view alone. The starter has no such use on takes.
  const auto factory = model.is_switch_model() ? ScorerFactory::for_predicting(model, scorer)
                                               : ScorerFactory::for_editing(model, scorer);
  std::vector<ScorerOutput> outputs{{factory.name(), run_scorer(factory, shoots, ranks), is_held_out}};
  add_baselines(outputs, shoots, options.run);
  if (model.is_switch_model() && ViewClassifier::is_in(model.weights())) {
    outputs.push_back({factory.name() + ", as it edits",
                       run_scorer(ScorerFactory::for_editing(model, scorer), shoots, ranks), is_held_out});
  }

  // Scorers that look at the history are run under its other rule too.
  moments.history = moments.history == HistoryRule::kEnded ? HistoryRule::kPaper : HistoryRule::kEnded;
  const ShootSet other = takes.shoots(moments).only(shoots.keys);
  const std::string suffix = moments.history == HistoryRule::kPaper ? ", paper's history" : ", ended history";
  if (model.is_switch_model())
    outputs.push_back({factory.name() + suffix, run_scorer(factory, other, ranks), is_held_out});
  outputs.push_back({last_frame_baseline().name() + suffix, run_scorer(last_frame_baseline(), other, ranks)});
  return outputs;
}

std::vector<ScorerOutput> gather_predictions(const EvaluationOptions& options) {
  if (!options.predictions.empty()) return {{"predictions", read_predictions(options.predictions)}};
  if (options.corpus.empty()) return run_on_takes(options);
  return options.folds == 0 ? run_on_corpus(options) : cross_validate_on_corpus(options);
}

}  // namespace

std::vector<Evaluation> evaluate(const EvaluationOptions& options) {
  if (options.predictions.empty() + options.corpus.empty() + options.takes.labels.empty() != 2) {
    fail("give exactly one of `corpus`, `takes.labels` and `predictions`");
  }
  if (options.folds != 0 && (options.corpus.empty() || !options.model.empty()))
    fail("`folds` trains its own detectors; give it a corpus and no model");
  OutputSet files({options.predictions, options.truth, options.takes.labels, options.run.config}, options.run.force);
  if (!options.model.empty()) files.protect(TrainingFolder::files_in(options.model));
  if (!options.corpus.empty()) files.protect({options.corpus / "corpus.json", options.corpus / "store.json"});
  for (const fs::path& output : {options.json, options.save_predictions}) {
    if (!output.empty() && ranks_of(options.run).is_leader()) files.reserve(output);
  }
  const std::vector<ScorerOutput> outputs = gather_predictions(options);
  ranks_of(options.run).barrier();
  if (!ranks_of(options.run).is_leader()) return {};
  std::vector<Evaluation> evaluations;
  evaluations.reserve(outputs.size());
  for (const ScorerOutput& output : outputs) {
    evaluations.push_back(
        {output.scorer, score_switches(output.predictions, options.resamples, options.run.seed), output.is_held_out});
  }

  if (!options.json.empty()) files.stage(options.json).append(to_json(evaluations));
  if (!options.save_predictions.empty()) {
    files.stage(options.save_predictions).append(to_predictions_csv(outputs.front().predictions));
  }
  files.commit();
  return evaluations;
}

}  // namespace sav
