#include "core/fail.h"
#include "ranked_tool.h"
#include "sav/train.h"
#include "training_summary.h"

namespace sav {
namespace {

constexpr const char* kExamples = R"(Examples:
  sav-finetune --edit bread.json --edit soup.json --detector my-detector -o my-selector
  sav-finetune --edit final.xml cut.json --from-scratch -o my-selector
  sav-finetune --edit Final.fcpxmld cut.json --detector my-detector -o my-selector
  sav-finetune takes/best_view.csv --detector my-detector -o my-selector
  sav-finetune best_view.csv --takes /data/takes --from-scratch --samples 1000 -o scratch-1000)";

void define(CLI::App& app, FinetuneOptions& options) {
  app.description("Teaches a detector to choose between two views, from your final edits or from best-view labels.")
      ->footer(kExamples);
  app.add_option("csv", options.takes.labels, "CSV: take, start_s, end_s, view (ego or exo); optionally best_exo")
      ->type_name("");
  const auto add_edits = [&options](const std::vector<std::vector<std::string>>& edits) {
    for (const std::vector<std::string>& files : edits) {
      if (files.size() > 2) fail("--edit takes one timeline and its shoot; write --edit before each timeline");
      options.edits.push_back({files.at(0), files.size() > 1 ? files[1] : ""});
    }
  };
  app.add_option_function<std::vector<std::vector<std::string>>>(
         "--edit", add_edits,
         "A final edit: an edit file, or an .fcpxml, .fcpxmld, .xml, .otio or .edl and then its shoot (an edit file or "
         "a "
         "folder of cameras)")
      ->type_name("FILE [SHOOT]");
  app.add_option("--takes", options.takes.root,
                 "Holds a folder for each take, or Ego-Exo4D (default: the CSV's folder)")
      ->type_name("FOLDER");
  CLI::Option* detector =
      app.add_option("--detector", options.detector, "The model to start from")->type_name("FOLDER");
  CLI::Option* scratch = app.add_flag("--from-scratch", "Start from new weights instead")->excludes(detector);
  app.add_option("--classifier", options.classifier, "A model from sav-train classifier (default: the shipped one)")
      ->type_name("FOLDER")
      ->needs(scratch);
  app.add_option("--samples", options.samples, "Train on this many samples (default: all)")->type_name("N");
  app.add_option("-o,--output", options.output, "The model folder to write, or to resume")
      ->type_name("FOLDER")
      ->required();
  add_run_options(app, options.run);
  add_seed_option(app, options.run);
  app.callback([&options, scratch] {
    if (options.detector.empty() && scratch->count() == 0)
      fail("there is no model to start from; pass --detector or --from-scratch");
    print_training_summary(finetune(options), options.output);
  });
}

}  // namespace
}  // namespace sav

int main(int argc, char** argv) {
  sav::FinetuneOptions options;
  return sav::run_ranked_tool(argc, argv, "sav-finetune", {&options.run},
                              [&](CLI::App& app) { sav::define(app, options); });
}
