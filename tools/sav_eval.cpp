#include <fmt/ranges.h>

#include "core/fail.h"
#include "distributed/ranks.h"
#include "metrics/edit_metrics.h"
#include "metrics/evaluation_text.h"
#include "metrics/highlight_text.h"
#include "ranked_tool.h"
#include "sav/evaluation.h"
#include "sav/study.h"

namespace sav {
namespace {

constexpr const char* kExamples = R"(Examples:
  sav-eval --corpus my-corpus --model my-detector
  sav-eval --corpus my-corpus --folds 5
  sav-eval --labels takes/best_view.csv --model my-selector --json scores.json
  sav-eval --edits takes/grades.csv
  sav-eval --predictions predictions.csv --json scores.json
  sav-eval --study study.json --config paper -o report
  sav-eval --highlights /data/fpvsum /data/summe --model my-highlights -o report)";

struct Arguments {
  EvaluationOptions options;
  StudyOptions study;
  HighlightEvaluationOptions highlights;
  std::filesystem::path grades;
};

void run_highlights(Arguments& arguments) {
  HighlightEvaluationOptions& highlights = arguments.highlights;
  if (!arguments.options.model.empty()) highlights.models = {arguments.options.model};
  highlights.resamples = arguments.options.resamples;
  highlights.json = arguments.options.json;
  highlights.output = arguments.study.output;
  highlights.run = arguments.options.run;
  fmt::print("{}", to_table(evaluate_highlights(highlights)));
  if (!highlights.output.empty() && wants_summary())
    fmt::print("Wrote {}\n", (highlights.output / "report.html").string());
}

void run(Arguments& arguments) {
  if (const LabelledTakes& takes = arguments.options.takes;
      !takes.root.empty() && takes.labels.empty() && arguments.grades.empty()) {
    fail("--takes needs --labels or --edits; add one, or leave it out");
  }
  if (!arguments.highlights.data.empty()) return run_highlights(arguments);
  StudyOptions& study = arguments.study;
  if (study.plan.empty()) {
    if (!study.output.empty()) fail("-o is the folder of --study or --highlights; for the figures alone, use --json");
    EvaluationOptions& options = arguments.options;
    if (!arguments.grades.empty()) {
      options.takes.labels = arguments.grades;
      fmt::print("{}", to_table(evaluate_edits(options)));
      return;
    }
    if (options.predictions.empty() + options.corpus.empty() + options.takes.labels.empty() != 2) {
      fail("give exactly one of --corpus, --labels, --edits, --predictions, --highlights and --study");
    }
    const std::vector<Evaluation> evaluations = evaluate(arguments.options);
    if (arguments.options.run.ranks->is_leader()) fmt::print("{}", to_table(evaluations));
    return;
  }
  study.resamples = arguments.options.resamples;
  study.run = arguments.options.run;
  const StudyResult result = run_study(study);
  if (wants_summary()) fmt::print("{}\nWrote {}\n", fmt::join(result.titles, "\n"), result.report.string());
}

void add_highlight_options(CLI::App& app, HighlightEvaluationOptions& options) {
  const std::string group = "Highlights";
  CLI::Option* data = app.add_option("--highlights", options.data, "Folders with FPVSum, SumMe or TVSum, and CSV files")
                          ->type_name("DATA")
                          ->group(group);
  for (const char* other : {"--corpus", "--labels", "--predictions", "--save-predictions", "--study"})
    data->excludes(other);
  app.add_option("--split", options.split, "test (default), val, train or all")
      ->type_name("NAME")
      ->needs(data)
      ->group(group);
  CLI::Option* variants =
      app.add_flag("--variants", options.variants, "Train and test the model and its variants; resumes if stopped")
          ->needs(data)
          ->group(group);
  app.add_option("--weights", options.weights, "With --config paper: the pretrained C3D, c3d.pickle")
      ->type_name("FILE")
      ->needs(variants)
      ->group(group);
}

void define(CLI::App& app, Arguments& arguments) {
  EvaluationOptions& options = arguments.options;
  app.description("Measures a model beside the naive baselines, with the paper's metrics.")->footer(kExamples);
  CLI::Option* corpus =
      app.add_option("--corpus", options.corpus, "Predict the next view of these edited videos")->type_name("FOLDER");
  app.add_option("--truth", options.truth, "CSV: file, start_s, end_s, view; replaces the pseudo-labels as targets")
      ->type_name("FILE")
      ->needs(corpus);
  app.add_option("--labels", options.takes.labels, "Test on this CSV of best views, as for sav-finetune")
      ->type_name("FILE");
  app.add_option("--takes", options.takes.root,
                 "Holds a folder for each take, or Ego-Exo4D (default: the CSV's folder)")
      ->type_name("FOLDER");
  CLI::Option* predictions =
      app.add_option("--predictions", options.predictions, "CSV: view, previous_view, p_ego; optionally video")
          ->type_name("FILE");
  app.add_option("--model", options.model,
                 "A detector, selector, starter (default: the shipped one) or highlight model")
      ->type_name("FOLDER")
      ->excludes(predictions);
  app.add_option("--folds", options.folds,
                 "Cross-validate: train a detector without each of N parts of the corpus, and test it there")
      ->check(CLI::Range(2, 100).description(""))
      ->type_name("N")
      ->needs(corpus)
      ->excludes("--model");
  app.add_option("--resamples", options.resamples,
                 "How many bootstrap resamples give the 95% intervals (default 1000); 0 leaves them out")
      ->check(CLI::Range(0, 100'000).description(""))
      ->type_name("N");
  app.add_option("--json", options.json, "Write every figure here")->type_name("FILE");
  app.add_option("--save-predictions", options.save_predictions, "Write the model's predictions here")
      ->type_name("FILE");
  CLI::Option* study = app.add_option("--study", arguments.study.plan,
                                      "Train and test all that the paper's tables need; resumes if stopped")
                           ->type_name("FILE.json");
  for (const char* other : {"--corpus", "--labels", "--predictions", "--model", "--json", "--save-predictions"})
    study->excludes(other);
  study->needs(
      app.add_option("-o,--output", arguments.study.output, "The folder of a study, or of a report on highlights")
          ->type_name("FOLDER"));
  add_highlight_options(app, arguments.highlights);
  CLI::Option* edits = app.add_option("--edits", arguments.grades,
                                      "Edit whole takes, and judge them by this CSV of camera grades or best views")
                           ->type_name("FILE");
  for (const char* other : {"--corpus", "--labels", "--predictions", "--save-predictions", "--study", "--highlights"})
    edits->excludes(other);
  add_run_options(app, options.run);
  add_seed_option(app, options.run);
  app.callback([&arguments] { run(arguments); });
}

}  // namespace
}  // namespace sav

int main(int argc, char** argv) {
  sav::Arguments arguments;
  return sav::run_ranked_tool(argc, argv, "sav-eval", {&arguments.options.run},
                              [&](CLI::App& app) { sav::define(app, arguments); });
}
