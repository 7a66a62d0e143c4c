#include "analysis/labelled_takes.h"
#include "commands/train/training_folder.h"
#include "core/fail.h"
#include "core/files.h"
#include "core/output_set.h"
#include "core/text.h"
#include "metrics/evaluation_text.h"
#include "metrics/predictions_file.h"
#include "samples/corpus_shoots.h"
#include "sav/evaluation.h"
#include "scoring/baselines/naive.h"
#include "scoring/predictions.h"

namespace sav {
namespace {

struct ScorerOutput {
  std::string scorer;
  std::vector<SwitchPrediction> predictions;
};

ShootSet unseen_by(const StoredModel& model, ShootSet shoots, const std::string& what) {
  const auto seen = static_cast<int64_t>(
      std::erase_if(shoots.keys, [&](const std::string& key) { return model.trained_on.contains(key); }));
  if (shoots.keys.empty()) fail_in(model.source, "was trained on every {} here; evaluate it on others", what);
  if (seen > 0) spdlog::info("Leaving out the {} that the model was trained on", counted(seen, what));
  return shoots;
}

/// `factory` first, and then the naive baselines.
std::vector<ScorerOutput> run_with_baselines(const ScorerFactory& factory, const ShootSet& shoots,
                                             const RunOptions& run) {
  std::vector<ScorerOutput> outputs{{factory.name(), run_scorer(factory, shoots, ranks_of(run))}};
  for (const ScorerFactory& baseline : naive_baselines(run.seed))
    outputs.push_back({baseline.name(), run_scorer(baseline, shoots, ranks_of(run))});
  return outputs;
}

std::vector<ScorerOutput> run_on_corpus(const EvaluationOptions& options, const StoredModel& model) {
  const Settings settings = read_settings(options.run, model.settings);
  const Corpus corpus(options.corpus);
  require_suited(model, settings.frames.per_second, corpus);
  const ScorerFactory factory(model, settings.scorer(compute_of(options.run, settings)));
  return run_with_baselines(factory, unseen_by(model, corpus_shoots(corpus, settings.moments, options.truth), "video"),
                            options.run);
}

std::vector<ScorerOutput> run_on_takes(const EvaluationOptions& options, const StoredModel& model) {
  const RunContext context(options.run, model.settings);
  Ranks& ranks = ranks_of(options.run);
  const AnalyzedTakes takes = read_takes(options.takes, context.analysis(), context.settings.dataset, ranks, model,
                                         model.encoders.contains("text"));
  const ScorerFactory factory(model, context.settings.scorer(context.compute));
  MomentOptions moments = context.settings.moments;
  const ShootSet shoots = unseen_by(model, takes.shoots(moments), "take");
  // The paper measures a trained model's choice of view alone, and an edit also weighs the cameras' ratings.
  std::vector<ScorerOutput> outputs =
      run_with_baselines(model.is_switch_model() ? factory.without_ratings() : factory, shoots, options.run);
  if (model.is_switch_model() && ViewClassifier::is_in(model.weights())) {
    outputs.push_back({factory.name() + ", as it edits", run_scorer(factory, shoots, ranks)});
  }

  // Scorers that look at the history are run under its other rule too.
  moments.history = moments.history == HistoryRule::kEnded ? HistoryRule::kPaper : HistoryRule::kEnded;
  const ShootSet other{shoots.keys, takes.shoots(moments).load};
  const std::string suffix = moments.history == HistoryRule::kPaper ? ", paper's history" : ", ended history";
  if (model.is_switch_model())
    outputs.push_back({factory.name() + suffix, run_scorer(factory.without_ratings(), other, ranks)});
  outputs.push_back({last_frame_baseline().name() + suffix, run_scorer(last_frame_baseline(), other, ranks)});
  return outputs;
}

std::vector<ScorerOutput> gather_predictions(const EvaluationOptions& options) {
  if (!options.predictions.empty()) return {{"predictions", read_predictions(options.predictions)}};
  const StoredModel model = load_model(options.model);
  require_view_model(model);
  return options.corpus.empty() ? run_on_takes(options, model) : run_on_corpus(options, model);
}

}  // namespace

std::vector<Evaluation> evaluate(const EvaluationOptions& options) {
  if (options.predictions.empty() + options.corpus.empty() + options.takes.labels.empty() != 2) {
    fail("give exactly one of `corpus`, `takes.labels` and `predictions`");
  }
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
    evaluations.push_back({output.scorer, score_switches(output.predictions, options.resamples, options.run.seed)});
  }

  if (!options.json.empty()) files.stage(options.json).append(to_json(evaluations));
  if (!options.save_predictions.empty()) {
    files.stage(options.save_predictions).append(to_predictions_csv(outputs.front().predictions));
  }
  files.commit();
  return evaluations;
}

}  // namespace sav
