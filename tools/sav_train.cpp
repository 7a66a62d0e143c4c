#include <algorithm>

#include <fmt/format.h>

#include "ranked_tool.h"
#include "sav/highlights.h"
#include "sav/train.h"
#include "training_summary.h"

namespace sav {
namespace {

constexpr const char* kExamples = R"(Examples:
  sav-train detector my-corpus -o my-detector
  sav-train classifier views/labels.csv -o my-classifier
  sav-train classifier --dataset charades-ego /data/charades-ego --config paper --weights SLOW_8x8_R50.pyth -o slow
  sav-train starter sentences.csv --classifier my-classifier -o my-starter
  sav-train highlights /data/fpvsum /data/summe /data/tvsum -o my-highlights
  sav-select shoot/*.mp4 --model my-starter -o cut.otio)";

struct Arguments {
  ClassifierTrainingOptions classifier;
  DatasetArguments dataset;
  StarterTrainingOptions starter;
  DetectorTrainingOptions detector;
  HighlightTrainingOptions highlights;
};

void print_measurements(const std::vector<Measurement>& rows, const std::filesystem::path& folder) {
  if (!wants_summary()) return;
  const auto percent = [](std::optional<double> value) { return value ? fmt::format("{:.1f}%", *value) : "-"; };
  size_t width = 0;
  for (const Measurement& row : rows) width = std::max(width, row.subset.size());
  constexpr std::string_view kRow = "{:{}}  {:>5} {:>5}  {:>10} {:>10}  {:>17}\n";
  if (!rows.empty()) fmt::print(kRow, "", width, "ego", "exo", "ego recall", "exo recall", "balanced accuracy");
  for (const Measurement& row : rows) {
    fmt::print(kRow, row.subset, width, row.ego_samples, row.exo_samples, percent(row.ego_recall),
               percent(row.exo_recall), percent(row.balanced_accuracy));
  }
  fmt::print("Wrote {}\n", folder.string());
}

void add_training_options(CLI::App& command, std::filesystem::path& output, RunOptions& run) {
  command.add_option("-o,--output", output, "The model folder to write")->type_name("FOLDER")->required();
  add_run_options(command, run);
  add_seed_option(command, run);
}

void define_detector(CLI::App& app, DetectorTrainingOptions& options) {
  CLI::App& command =
      *app.add_subcommand("detector", "Learn from edited videos which view comes next; resumes if stopped");
  command.add_option("corpus", options.corpus, "A corpus that sav-pseudolabel wrote")->type_name("")->required();
  command.add_option("--classifier", options.classifier, "The view classifier to edit with (default: the shipped one)")
      ->type_name("FOLDER");
  command.add_flag("--shuffle-labels", options.shuffle_labels,
                   "Train on shuffled labels, as a control that should score no better than chance");
  add_training_options(command, options.output, options.run);
  command.callback([&options] { print_training_summary(train_detector(options), options.output); });
}

void define_classifier(CLI::App& app, ClassifierTrainingOptions& options, DatasetArguments& dataset) {
  CLI::App& command =
      *app.add_subcommand("classifier", "Fit the view classifier, which tells close-ups from wide shots");
  command
      .add_option("labels", options.labels, "CSV: file (a clip or still), view (ego or exo); optionally group, origin")
      ->type_name("")
      ->required();
  add_dataset_options(command, dataset);
  command.add_option("--weights", options.weights, "With --config paper: the pretrained Slow-R50, SLOW_8x8_R50.pyth")
      ->type_name("FILE");
  add_training_options(command, options.output, options.run);
  command.callback([&options, &dataset] {
    options.dataset = dataset.take_root(options.labels);
    print_measurements(train_classifier(options), options.output);
  });
}

void define_starter(CLI::App& app, StarterTrainingOptions& options) {
  CLI::App& command =
      *app.add_subcommand("starter", "Learn which sentences call for a close-up, and join that to a view classifier");
  command.add_option("sentences", options.sentences, "CSV: text, view (ego or exo); optionally group, origin")
      ->type_name("")
      ->required();
  command
      .add_option("--classifier", options.classifier, "A model from sav-train classifier (default: the shipped one)")
      ->type_name("FOLDER");
  command.add_option("--test", options.test, "More sentences, to measure on and not to learn from")->type_name("FILE");
  add_training_options(command, options.output, options.run);
  command.callback([&options] { print_measurements(train_starter(options), options.output); });
}

void define_highlights(CLI::App& app, HighlightTrainingOptions& options) {
  CLI::App& command = *app.add_subcommand("highlights", "Learn which parts of a video to keep; resumes if stopped");
  command.add_option("data", options.data, "Folders with FPVSum, SumMe or TVSum, and CSV files: file, start_s, end_s")
      ->type_name("")
      ->required();
  command.add_option("--weights", options.weights, "With --config paper: the pretrained C3D, c3d.pickle")
      ->type_name("FILE");
  command.add_flag("--exo-only", options.exo_only, "Train without first-person videos, as a control");
  add_training_options(command, options.output, options.run);
  command.callback([&options] {
    const HighlightTrainingResult result = train_highlights(options);
    if (!wants_summary()) return;
    fmt::print("Trained for {} steps\nWrote {}; measure it with sav-eval --highlights\n", result.steps,
               options.output.string());
  });
}

}  // namespace
}  // namespace sav

int main(int argc, char** argv) {
  sav::Arguments arguments;
  const std::vector runs{&arguments.classifier.run, &arguments.starter.run, &arguments.detector.run,
                         &arguments.highlights.run};
  return sav::run_ranked_tool(argc, argv, "sav-train", runs, [&](CLI::App& app) {
    app.description("Trains a model.")->footer(sav::kExamples)->require_subcommand(1);
    sav::define_detector(app, arguments.detector);
    sav::define_classifier(app, arguments.classifier, arguments.dataset);
    sav::define_starter(app, arguments.starter);
    sav::define_highlights(app, arguments.highlights);
  });
}
