#include <fmt/format.h>

#include "command_line.h"
#include "core/fail.h"
#include "core/text.h"
#include "flag_names.h"
#include "sav/pseudolabel.h"
#include "shard_option.h"
#include "transcription_options.h"

namespace sav {
namespace {

constexpr const char* kExamples =
    R"(Narration is read from a file of the same name beside each video: talk.srt or talk.en.vtt for talk.mp4.
A video that has speech and no such file is transcribed.
Run the command again to continue, or to add videos or narration.

Examples:
  sav-pseudolabel finished-videos/ -o corpus
  sav-pseudolabel a.mp4 b.mp4 -o corpus --csv shots.csv
  sav-pseudolabel finished-videos/ -o corpus --classifier my-classifier
  sav-pseudolabel --dataset howto100m /data/howto100m --dry-run
  sav-pseudolabel --dataset howto100m /data/howto100m --split train -o corpus
  sav-pseudolabel finished-videos/ -o corpus --shard 3/16)";

struct Arguments {
  PseudolabelOptions options;
  DatasetArguments dataset;
  bool dry_run = false;
  std::filesystem::path json;
  std::optional<Shard> shard;
};

void print_summary(const PseudolabelResult& result, const PseudolabelOptions& options) {
  if (!wants_summary()) return;
  const ShotTotals& totals = result.totals;
  fmt::print("{} ({} new, {} with narration), {:.2f} hours\n", counted(totals.videos, "video"), result.added,
             totals.narrated_videos, to_seconds(totals.duration) / 3600);
  fmt::print("{}, {:.1f} cuts a minute, {:.0f}% of the time ego, {}\n", counted(totals.shots, "shot"),
             totals.cuts_per_minute(), 100 * totals.ego_share(), counted(totals.cards, "card"));
  if (!result.failures.empty()) fmt::print("Left out {}:\n", counted(std::ssize(result.failures), "video"));
  for (const std::string& failure : result.failures) fmt::print("  {}\n", with_flags(failure));
  for (const std::filesystem::path& output : {options.corpus, options.csv, result.sheet}) {
    if (!output.empty()) fmt::print("Wrote {}\n", output.string());
  }
}

void print_survey(const DatasetSurvey& survey) {
  fmt::print("{} found, {} missing{}\n", survey.videos_found, survey.videos_missing,
             survey.missing.empty() ? "" : ", such as " + survey.missing.front());
  fmt::print("{} selected, {} with narration; about {:.4g} hours of video\n", survey.videos_selected,
             survey.videos_narrated, survey.hours);
  for (const auto& [split, count] : survey.splits) fmt::print("  {}: {}\n", split, count);
  if (!survey.cost) return;
  fmt::print("Their features need about {:.4g} GB, and at least {:.4g} hours on this machine\n", survey.cost->gigabytes,
             survey.cost->least_hours);
}

void run(Arguments& arguments) {
  PseudolabelOptions& options = arguments.options;
  options.dataset = arguments.dataset.take_root(options.inputs.front());
  if (options.dataset && options.inputs.size() > 1) fail("--dataset takes one folder; link the others into it");
  if (options.dataset) options.inputs.clear();
  if (arguments.dry_run) return print_survey(survey_dataset(*options.dataset, arguments.json, options.run));
  if (options.corpus.empty()) fail("there is no corpus to write; name a folder, as in -o corpus");
  options.shard = arguments.shard ? *arguments.shard : shard_of_slurm_array();
  print_summary(pseudolabel(options), options);
}

void define(CLI::App& app, Arguments& arguments) {
  PseudolabelOptions& options = arguments.options;
  app.description("Cuts edited videos into shots, labels each ego or exo, and keeps them as a corpus to train on.")
      ->footer(kExamples);
  app.add_option("videos", options.inputs, "Edited videos, or folders that hold them")->type_name("")->required();
  app.add_option("-o,--output", options.corpus, "The corpus to begin or add to")->type_name("FOLDER");
  CLI::Option* dataset = add_dataset_options(app, arguments.dataset);
  CLI::Option* dry_run =
      app.add_flag("--dry-run", arguments.dry_run, "Only count what is there, and estimate disk and time")
          ->needs(dataset);
  app.add_option("--json", arguments.json, "Write the dry run's figures here")->type_name("FILE")->needs(dry_run);
  app.add_option("--csv", options.csv, "Write a row for each shot: video, start_s, end_s, view, p_ego")
      ->type_name("FILE");
  app.add_option("--sheet", options.sheet, "The contact sheet (default: shots.html in the corpus)")
      ->type_name("FILE.html");
  app.add_option("--classifier", options.classifier, "A model from sav-train classifier (default: the shipped one)")
      ->type_name("FOLDER");
  const auto set_shard = [&arguments](const std::string& text) { arguments.shard = parse_shard(text); };
  app.add_option_function<std::string>("--shard", set_shard,
                                       "Label part I of N, from 0 (default: this task of a Slurm array)")
      ->type_name("I/N")
      ->excludes(dry_run);
  add_transcription_options(app, options.narration, "Narration");
  add_run_options(app, options.run);
  app.get_option("--cache")->description("Has no effect here: the corpus keeps the features");
  app.callback([&arguments] { run(arguments); });
}

}  // namespace
}  // namespace sav

int main(int argc, char** argv) {
  sav::Arguments arguments;
  return sav::run_tool(argc, argv, "sav-pseudolabel", [&](CLI::App& app) { sav::define(app, arguments); });
}
