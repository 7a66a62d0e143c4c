#include <fmt/format.h>

#include "command_line.h"
#include "core/text.h"
#include "sav/pseudolabel.h"

namespace sav {
namespace {

constexpr const char* kExamples =
    R"(Narration is read from a file of the same name beside each video: talk.srt or talk.en.vtt for talk.mp4.
Run the command again to continue, or to add videos or narration.

Examples:
  sav-pseudolabel finished-videos/ -o corpus
  sav-pseudolabel a.mp4 b.mp4 -o corpus --csv shots.csv
  sav-pseudolabel finished-videos/ -o corpus --classifier my-classifier)";

void print_summary(const PseudolabelResult& result, const PseudolabelOptions& options) {
  if (!wants_summary()) return;
  const ShotTotals& totals = result.totals;
  fmt::print("{} ({} new, {} with narration), {:.2f} hours\n", counted(totals.videos, "video"), result.added,
             totals.narrated_videos, to_seconds(totals.duration) / 3600);
  fmt::print("{}, {:.1f} cuts a minute, {:.0f}% of the time ego, {}\n", counted(totals.shots, "shot"),
             totals.cuts_per_minute(), 100 * totals.ego_share(), counted(totals.cards, "card"));
  if (!result.failures.empty()) fmt::print("Left out {}:\n", counted(std::ssize(result.failures), "video"));
  for (const std::string& failure : result.failures) fmt::print("  {}\n", failure);
  for (const std::filesystem::path& output : {options.corpus, options.csv, result.sheet}) {
    if (!output.empty()) fmt::print("Wrote {}\n", output.string());
  }
}

void define(CLI::App& app, PseudolabelOptions& options) {
  app.description("Cuts edited videos into shots, labels each ego or exo, and keeps them as a corpus to train on.")
      ->footer(kExamples);
  app.add_option("videos", options.inputs, "Edited videos, or folders that hold them")->type_name("")->required();
  app.add_option("-o,--output", options.corpus, "The corpus to begin or add to")->type_name("FOLDER")->required();
  app.add_option("--csv", options.csv, "Write a row for each shot: video, start_s, end_s, view, p_ego")
      ->type_name("FILE");
  app.add_option("--sheet", options.sheet, "The contact sheet (default: shots.html in the corpus)")
      ->type_name("FILE.html");
  app.add_option("--classifier", options.classifier, "From sav-train classifier (default: the shipped one)")
      ->type_name("FOLDER");
  add_run_options(app, options.run);
  app.get_option("--cache")->description("Has no effect here: the corpus keeps the features");
  app.callback([&options] { print_summary(pseudolabel(options), options); });
}

}  // namespace
}  // namespace sav

int main(int argc, char** argv) {
  sav::PseudolabelOptions options;
  return sav::run_tool(argc, argv, "sav-pseudolabel", [&](CLI::App& app) { sav::define(app, options); });
}
