#include <fmt/format.h>

#include "command_line.h"
#include "core/text.h"
#include "metrics/score_text.h"
#include "sav/annotate.h"

namespace sav {
namespace {

constexpr const char* kExamples = R"(Examples:
  sav-annotate pages test-corpus -o view-pages
  sav-annotate pages --dataset egoexo4d /data/egoexo4d --split val --hours 2.7 -o pair-pages
  sav-annotate highlights my-rides -o highlight-pages
  sav-annotate merge pair-pages returned/ -o test_views.csv)";

struct Arguments {
  PagesOptions pages;
  DatasetArguments dataset;
  HighlightPagesOptions highlights;
  MergeOptions merge;
};

void define_pages(CLI::App& app, PagesOptions& options, DatasetArguments& dataset) {
  CLI::App& command = *app.add_subcommand("pages", "Draw clips, and write pages on which people label them");
  command
      .add_option("source", options.corpus,
                  "A corpus (asks: close-up or wide?), or Ego-Exo4D with --dataset (asks: which view?)")
      ->type_name("")
      ->required();
  CLI::Option* takes = add_dataset_options(command, dataset);
  command.add_option("--clips", options.clips, "How many clips to draw from a corpus (default 4487)")
      ->type_name("N")
      ->excludes(takes);
  command.add_option("--hours", options.hours, "Draw whole takes up to this length (default: all)")
      ->check(CLI::Range(0.0, 1e6).description(""))
      ->type_name("HOURS")
      ->needs(takes);
  command.add_option("--per-page", options.per_page, "How many questions a page has (default 100)")->type_name("N");
  command.add_option("-o,--output", options.output, "The folder to write, or to go on with")
      ->type_name("FOLDER")
      ->required();
  add_run_options(command, options.run);
  add_seed_option(command, options.run);
  command.callback([&options, &dataset] {
    options.takes = dataset.take_root(options.corpus);
    const PagesResult result = write_labelling_pages(options);
    if (!wants_summary()) return;
    fmt::print("{} about {}, on {}\nWrote {}. Hand out the pages, and keep key.json\n",
               counted(result.questions, "question"), counted(result.sources, options.takes ? "take" : "video"),
               counted(result.pages, "page"), options.output.string());
  });
}

void define_highlights(CLI::App& app, HighlightPagesOptions& options) {
  CLI::App& command =
      *app.add_subcommand("highlights", "Write a page for each video, on which people mark its highlights");
  command.add_option("videos", options.videos, "Files, or folders of them")->type_name("")->required();
  command.add_option("-o,--output", options.output, "The folder to write, or to go on with")
      ->type_name("FOLDER")
      ->required();
  add_run_options(command, options.run);
  command.callback([&options] {
    const PagesResult result = write_highlight_pages(options);
    if (!wants_summary()) return;
    fmt::print("Wrote {} to {}. Hand them out, and keep key.json\n", counted(result.pages, "page"),
               options.output.string());
  });
}

void print_merged(const MergeResult& result, const std::filesystem::path& output) {
  const auto figure = [](std::optional<double> value) { return score_cell({value}, 3); };
  fmt::print("{} from {}; ", counted(result.votes, "vote"), counted(result.people, "name"));
  if (const std::optional<LabelAgreement>& alike = result.highlight_agreement) {
    fmt::print("Cronbach's alpha is {}, and pairwise F {}\nWrote the scores of {} of {} to {}\n", figure(alike->alpha),
               figure(alike->pairwise_f), result.labels, counted(result.questions, "video"), output.string());
    return;
  }
  fmt::print("Cohen's kappa is {}\n{} of {} have enough votes, and {} are agreed on\nWrote {} to {}\n",
             figure(result.kappa), result.with_enough_votes, counted(result.questions, "question"), result.agreed,
             counted(result.labels, "label"), output.string());
}

void define_merge(CLI::App& app, MergeOptions& options) {
  CLI::App& command = *app.add_subcommand("merge", "Turn the returned answers into labels");
  command.add_option("pages", options.pages, "The folder of pages")->type_name("")->required();
  command.add_option("answers", options.votes, "The files that the pages saved, or folders of them")
      ->type_name("")
      ->required();
  command
      .add_option("--min-votes", options.min_votes, "The fewest votes that make a label (default 3; the paper has 9)")
      ->check(CLI::Range(1, 1'000'000).description(""))
      ->type_name("N");
  command.add_option("-o,--output", options.output, "The labels, to train and evaluate with")
      ->type_name("FILE.csv")
      ->required();
  add_run_options(command, options.run);
  command.callback([&options] {
    const MergeResult result = merge_votes(options);
    if (wants_summary()) print_merged(result, options.output);
  });
}

}  // namespace
}  // namespace sav

int main(int argc, char** argv) {
  sav::Arguments arguments;
  return sav::run_tool(argc, argv, "sav-annotate", [&](CLI::App& app) {
    app.description("Gathers people's labels, for testing and fine-tuning.")
        ->footer(sav::kExamples)
        ->require_subcommand(1);
    sav::define_pages(app, arguments.pages, arguments.dataset);
    sav::define_highlights(app, arguments.highlights);
    sav::define_merge(app, arguments.merge);
  });
}
