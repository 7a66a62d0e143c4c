#include <numeric>

#include "analysis/narration_file.h"
#include "commands/common/subcommands.h"
#include "commands/eval/highlight_report.h"
#include "commands/summarize/highlight_scorer.h"
#include "commands/train/training_folder.h"
#include "core/fail.h"
#include "core/files.h"
#include "core/output_set.h"
#include "core/seeds.h"
#include "core/text.h"
#include "core/workers.h"
#include "metrics/highlight_text.h"

namespace sav {
namespace {

constexpr const char* kReportFile = "report.html";
constexpr const char* kScoresFile = "scores.csv";
constexpr int kRandomScorings = 25;

/// The scorers that look at the videos, and all that any of them was trained on.
struct ComparedScorers {
  void add(std::string name, const fs::path& folder, const RunOptions& run) {
    while (std::ranges::count(scorers, name, &decltype(scorers)::value_type::first) > 0) name += "'";
    const StoredModel model = StoredModel::read(folder);
    scorers.emplace_back(name, trained_scorer(model, run));
    seen.insert(model.trained_on.begin(), model.trained_on.end());
    if (fs::exists(folder / kPerSegmentFolder / StoredModel::kFileName)) {
      add(name + ", per segment", folder / kPerSegmentFolder, run);
    }
  }

  std::vector<std::pair<std::string, std::unique_ptr<HighlightScorer>>> scorers;
  std::set<std::string> seen;
};

void add_variants(const HighlightEvaluationOptions& options, const std::vector<HighlightSet>& sets,
                  ComparedScorers& compared) {
  const auto add = [&](const std::string& name, bool exo_only, bool unlabelled) {
    spdlog::info("Training the variant \"{}\"", name);
    const HighlightTrainingOptions training{options.data, options.weights, exo_only,
                                            direct_path(options.output) / "models" / name, options.run};
    train_highlights(training, [&](Settings& settings) { settings.highlights.unlabelled &= unlabelled; });
    compared.add(name, training.output, options.run);
  };
  bool has_unlabelled = false;
  std::set<View> labelled;
  for (const HighlightSet& set : sets) {
    for (const HighlightVideo& video : set.videos) {
      if (video.path.empty() || video.split == "test" || video.split == "val") continue;
      has_unlabelled = has_unlabelled || !video.shows_labels();
      if (video.shows_labels()) labelled.insert(video.view);
    }
  }
  add("full", false, true);
  if (has_unlabelled) add("no-unlabelled", false, false);
  if (labelled.size() > 1 || (has_unlabelled && labelled.contains(View::kExo))) add("exo-only", true, false);
}

HighlightSetEvaluation describe_set(const HighlightSet& set) {
  std::vector<const HighlightVideo*> labelled;
  for (const HighlightVideo& video : set.videos) {
    if (video.has_labels()) labelled.push_back(&video);
  }
  HighlightSetEvaluation evaluation{set.name, std::vector<VideoLabelFacts>(labelled.size())};
  for_each_index(labelled.size(), [&](size_t i) {
    const FrameLabels& labels = labelled[i]->labels;
    evaluation.videos[i] = {labelled[i]->name,
                            labelled[i]->split,
                            std::ssize(labels.scores),
                            std::ssize(labels.people),
                            std::reduce(labels.scores.begin(), labels.scores.end()),
                            highlight_threshold(labels.scores),
                            std::ranges::count(highlights_of(labels.scores), true),
                            agreement_of(labels)};
  });
  evaluation.agreement = mean_agreement(evaluation.videos);
  return evaluation;
}

void add_blind_baselines(TestedSet& set, uint64_t seed) {
  HighlightTrial random{"random"}, uniform{"uniform"};
  for (const auto& [listed, media] : set.videos) {
    const Segments segments{media.duration};
    std::vector<SummaryMeasures> draws(kRandomScorings);
    for (SummaryMeasures& draw : draws) {
      seed = derived_seed(seed, 0);
      draw = measure_summary(random_scores(segments.count(), derived_seed(seed, 1)), segments, listed->labels);
    }
    random.measures.push_back(mean_measures(draws));
    uniform.measures.push_back(measure_summary(uniform_scores(segments.count()), segments, listed->labels));
  }
  set.trials.insert(set.trials.end(), {std::move(random), std::move(uniform)});
}

void run_trials(TestedSet& set, const ComparedScorers& compared, uint64_t seed, const Cache& cache) {
  std::vector<VideoToScore> videos;
  videos.reserve(set.videos.size());
  for (const auto& [listed, media] : set.videos) {
    videos.push_back({media, listed->view, soundtrack_of_video(media, cache).speech()});
  }
  for (const auto& [name, scorer] : compared.scorers) {
    HighlightTrial& trial = set.trials.emplace_back(HighlightTrial{name, scorer->score(videos)});
    for (const auto& [listed, media] : set.videos) {
      trial.measures.push_back(measure_summary(trial.scores[trial.measures.size()], {media.duration}, listed->labels));
    }
  }
  add_blind_baselines(set, seed);
}

void require_unseen_videos(const std::vector<TestedSet>& tested) {
  const auto is_unseen = [](const HighlightFile& video) {
    return video.listed->split == "test" || video.listed->split == "val";
  };
  if (std::ranges::any_of(tested, [&](const TestedSet& set) { return std::ranges::any_of(set.videos, is_unseen); }))
    return;
  fail("`variants` would train on every video here; keep some for testing, with \"test\" in the column split");
}

/// The same videos for every scorer, so that their figures compare.
void leave_out_seen(std::vector<TestedSet>& tested, const ComparedScorers& compared, const Cache& cache) {
  int64_t seen = 0, left = 0;
  for (TestedSet& set : tested) {
    seen += static_cast<int64_t>(std::erase_if(set.videos, [&](const HighlightFile& video) {
      return compared.seen.contains(cache.key_of(video.media.path));
    }));
    left += std::ssize(set.videos);
  }
  if (left == 0) fail("every video here was trained on; keep some for testing, with \"test\" in the column split");
  if (seen > 0) spdlog::info("Leaving out the {} that a model was trained on", counted(seen, "video"));
}

void check_options(const HighlightEvaluationOptions& options) {
  ranks_of(options.run).require_single_process("measuring highlights");
  if (!std::set<std::string>{"train", "val", "test", "all"}.contains(to_lower(options.split))) {
    fail("`split` {} is unknown; use train, val, test or all", options.split);
  }
  if (options.variants && options.output.empty())
    fail("`variants` trains models; name a folder for them with `output`");
}

void reserve_outputs(const HighlightEvaluationOptions& options, OutputSet& files) {
  files.protect({options.run.config, options.weights});
  for (const fs::path& model : options.models) files.protect(TrainingFolder::files_in(model));
  if (!options.json.empty()) files.reserve(options.json);
  if (options.output.empty()) return;
  // The variants resume, and the report is then made again.
  const bool resumes = options.variants && TrainingFolder::has_runs_below(options.output / "models");
  for (const char* name : {kReportFile, kScoresFile}) {
    files.reserve(options.output / name, resumes ? std::optional(IfExists::kResume) : std::nullopt);
  }
}

}  // namespace

std::vector<HighlightSetEvaluation> evaluate_highlights(const HighlightEvaluationOptions& options) {
  check_options(options);
  OutputSet files(options.data, options.run.force);
  reserve_outputs(options, files);
  const RunContext context(options.run);
  const std::vector<HighlightSet> sets = read_highlight_sets(options.data, context.settings.fpvsum);
  files.check();
  const auto is_wanted = [split = to_lower(options.split)](const HighlightVideo& video) {
    return video.has_labels() && (split == "all" || video.split.empty() || video.split == split);
  };
  std::vector<TestedSet> tested(sets.size());
  std::ranges::transform(sets, tested.begin(), [&](const auto& set) { return TestedSet{open_videos(set, is_wanted)}; });

  ComparedScorers compared;
  if (std::ranges::any_of(tested, [](const TestedSet& set) { return !set.videos.empty(); })) {
    for (const fs::path& model : options.models)
      compared.add(plain_path(model / "").parent_path().filename(), model, options.run);
    if (options.variants) {
      require_unseen_videos(tested);
      add_variants(options, sets, compared);
    }
    leave_out_seen(tested, compared, context.cache);
    compared.scorers.emplace_back(kTrainingFree, training_free_scorer(context));
  } else if (options.variants || !options.models.empty()) {
    fail("no labelled video of the split {} is on disk; put the videos beside their labels, or change `split`",
         options.split);
  }

  std::vector<HighlightSetEvaluation> evaluations;
  for (TestedSet& set : tested) {
    HighlightSetEvaluation& evaluation = evaluations.emplace_back(describe_set(sets[evaluations.size()]));
    evaluation.videos_tested = std::ssize(set.videos);
    if (!set.videos.empty()) run_trials(set, compared, options.run.seed, context.cache);
    for (const HighlightTrial& trial : set.trials) {
      evaluation.scorers.push_back(score_summaries(trial.scorer, trial.measures, options.resamples, options.run.seed));
    }
  }
  if (!options.json.empty()) files.stage(options.json).append(to_json(evaluations));
  if (!options.output.empty()) {
    files.stage(options.output / kReportFile).append(highlight_report_html(tested, evaluations));
    files.stage(options.output / kScoresFile).append(highlight_scores_csv(tested, evaluations));
  }
  files.commit();
  return evaluations;
}

}  // namespace sav
