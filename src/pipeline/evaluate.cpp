#include "core/fail.h"
#include "core/files.h"
#include "core/output_set.h"
#include "core/text.h"
#include "metrics/evaluation_text.h"
#include "metrics/predictions_file.h"
#include "pipeline/corpus_recordings.h"
#include "pipeline/scoring.h"
#include "pipeline/switch_settings.h"
#include "pipeline/takes.h"
#include "pipeline/training_folder.h"
#include "sav/evaluation.h"
#include "train/team.h"

namespace sav {
namespace {

struct ScorerOutput {
  std::string scorer;
  std::vector<SwitchPrediction> predictions;
};

Recordings unseen_by(const StoredModel& model, Recordings recordings, const std::string& what) {
  const auto seen = static_cast<int64_t>(
      std::erase_if(recordings.keys, [&](const std::string& key) { return model.trained_on.contains(key); }));
  if (recordings.keys.empty()) fail_in(model.source, "was trained on every {} here; evaluate it on others", what);
  if (seen > 0) spdlog::info("Leaving out the {} that the model was trained on", counted(seen, what));
  return recordings;
}

std::vector<ScorerOutput> run_scorers(const std::vector<NamedScorer>& scorers, const Recordings& recordings) {
  std::vector<ScorerOutput> outputs;
  outputs.reserve(scorers.size());
  for (const NamedScorer& scorer : scorers) outputs.push_back({scorer.name, run_scorer(scorer, recordings)});
  return outputs;
}

std::vector<NamedScorer> with_baselines(NamedScorer scorer, uint64_t seed) {
  std::vector<NamedScorer> scorers = naive_baselines(seed);
  scorers.insert(scorers.begin(), std::move(scorer));
  return scorers;
}

std::vector<ScorerOutput> run_on_corpus(const EvaluationOptions& options, const StoredModel& model) {
  const Config config(options.run, model.settings);
  const Corpus corpus(options.corpus);
  require_suited(model, config, corpus);
  const NamedScorer scorer = scorer_of(model, config, compute_of(options.run, config));
  return run_scorers(with_baselines(scorer, options.run.seed),
                     unseen_by(model, corpus_recordings(corpus, config, options.truth), "video"));
}

/// Scorers that look at the history are run under both of its rules.
std::vector<ScorerOutput> run_on_takes(const EvaluationOptions& options, const StoredModel& model) {
  const Workbench bench(options.run, model.settings);
  const Takes takes = read_takes(options.takes, bench, model, model.encoders.contains("text"));
  const MomentOptions moments = moment_options(bench.config);
  const HistoryRule rule = history_rule(bench.config);
  std::vector<NamedScorer> scorers = with_baselines(scorer_of(model, bench.config, bench.compute), options.run.seed);
  const Recordings recordings = unseen_by(model, takes.recordings(rule, moments), "take");
  std::vector<ScorerOutput> outputs = run_scorers(scorers, recordings);

  const HistoryRule other_rule = rule == HistoryRule::kEnded ? HistoryRule::kPaper : HistoryRule::kEnded;
  scorers.erase(scorers.begin() + (is_switch_model(model) ? 1 : 0), scorers.end() - 1);
  for (ScorerOutput& output : run_scorers(scorers, {recordings.keys, takes.recordings(other_rule, moments).load})) {
    output.scorer += other_rule == HistoryRule::kPaper ? ", paper's history" : ", ended history";
    outputs.push_back(std::move(output));
  }
  return outputs;
}

std::vector<ScorerOutput> gather_predictions(const EvaluationOptions& options) {
  if (!options.predictions.empty()) return {{"predictions", read_predictions(options.predictions)}};
  const StoredModel model = load_model(options.model);
  require_scorer(model);
  return options.corpus.empty() ? run_on_takes(options, model) : run_on_corpus(options, model);
}

}  // namespace

std::vector<Evaluation> evaluate(const EvaluationOptions& options) {
  if (options.predictions.empty() + options.corpus.empty() + options.takes.labels.empty() != 2) {
    fail("give exactly one of --corpus, --labels, --predictions, --highlights and --study");
  }
  OutputSet files({options.predictions, options.truth, options.takes.labels, options.run.config}, options.run.force);
  if (!options.model.empty()) files.protect(TrainingFolder::files_in(options.model));
  if (!options.corpus.empty()) files.protect({options.corpus / "corpus.json", options.corpus / "store.json"});
  for (const fs::path& output : {options.json, options.save_predictions}) {
    if (!output.empty() && Team::current().leads()) files.reserve(output);
  }
  const std::vector<ScorerOutput> outputs = gather_predictions(options);
  Team::current().wait_for_all();
  if (!Team::current().leads()) return {};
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
