#include <fmt/format.h>

#include "command_line.h"
#include "metrics/evaluation_text.h"
#include "sav/learn.h"

namespace sav {
namespace {

constexpr const char* kExamples = R"(Examples:
  sav-eval --corpus my-corpus --model my-detector
  sav-eval --labels takes/best_view.csv --model my-selector --json scores.json
  sav-eval --predictions predictions.csv --json scores.json)";

void define(CLI::App& app, EvaluateOptions& options) {
  app.description("Measures a model beside the naive baselines, with the paper's metrics.")->footer(kExamples);
  CLI::Option* corpus =
      app.add_option("--corpus", options.corpus, "Predict the next view of these edited videos")->type_name("FOLDER");
  app.add_option("--truth", options.truth, "CSV: file, start_s, end_s, view; replaces the pseudo-labels as targets")
      ->type_name("FILE")
      ->needs(corpus);
  CLI::Option* labels =
      app.add_option("--labels", options.takes.labels, "Predict these best views; as for sav-finetune")
          ->type_name("FILE");
  app.add_option("--takes", options.takes.root, "Holds a folder for each take (default: the CSV's folder)")
      ->type_name("FOLDER")
      ->needs(labels);
  CLI::Option* predictions =
      app.add_option("--predictions", options.predictions, "CSV: view, previous_view, p_ego; optionally video")
          ->type_name("FILE");
  app.add_option("--model", options.model, "A detector, selector or starter (default: the shipped starter)")
      ->type_name("FOLDER")
      ->excludes(predictions);
  app.add_option("--resamples", options.resamples, "Of the bootstrap (default 1000); 0 gives no intervals")
      ->check(CLI::Range(0, 100'000).description(""))
      ->type_name("N");
  app.add_option("--json", options.json, "Write every figure here")->type_name("FILE");
  app.add_option("--save-predictions", options.save_predictions, "Write the model's predictions here")
      ->type_name("FILE");
  add_run_options(app, options.run);
  add_seed_option(app, options.run);
  app.callback([&options] { fmt::print("{}", to_table(evaluate(options))); });
}

}  // namespace
}  // namespace sav

int main(int argc, char** argv) {
  sav::EvaluateOptions options;
  return sav::run_tool(argc, argv, "sav-eval", [&](CLI::App& app) { sav::define(app, options); });
}
