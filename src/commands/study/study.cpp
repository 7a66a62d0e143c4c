#include "sav/study.h"

#include <algorithm>

#include <fmt/ranges.h>

#include "commands/study/sections.h"
#include "commands/train/training_folder.h"
#include "core/files.h"
#include "core/output_set.h"
#include "core/text.h"

namespace sav {
namespace {

std::string describe(StudyRunner& runner, TestSet set, const std::string& what) {
  const std::vector<SwitchPrediction>& samples = runner.predictions({Run::Kind::kBaseline, "all-ego"}, set);
  const std::string too_few = why_no_interval(samples);
  return fmt::format("{} of {}, {} of them switches{}", counted(std::ssize(samples), "sample"),
                     counted(std::ssize(runner.shoots({}, set).keys), what),
                     std::ranges::count_if(samples, &SwitchPrediction::is_switch),
                     too_few.empty() ? "" : ". " + too_few);
}

std::vector<std::pair<std::string, std::string>> facts_of(StudyRunner& runner, const StudyPlan& plan,
                                                          const StudyOptions& options) {
  const Corpus& corpus = runner.corpus();
  Time length{};
  for (const std::string& key : corpus.keys()) length += corpus.load(key).duration;
  std::vector<std::string> encoders;
  for (const auto& [input, identity] : corpus.info().encoders) encoders.push_back(identity.name);
  std::vector<std::pair<std::string, std::string>> facts{
      {"Training", fmt::format("{}, {:.2f} hours; the paper has 3,416 hours",
                               counted(std::ssize(corpus.keys()), "video"), to_seconds(length) / 3600)},
      {"Edited test videos", describe(runner, TestSet::kEdited, "video")}};
  if (plan.folds > 0)
    facts.emplace_back("Cross-validation",
                       fmt::format("{} folds; each video is scored by models that never saw its source", plan.folds));
  if (plan.test_labels.empty())
    facts.emplace_back("Test labels", "the corpus's pseudo-labels, which nobody has checked");
  if (!runner.test_takes().empty()) facts.emplace_back("Test takes", describe(runner, TestSet::kTakes, "take"));
  facts.emplace_back("Encoders", fmt::to_string(fmt::join(encoders, ", ")));
  std::vector<std::string> settings{options.run.config.empty() ? "default" : options.run.config};
  std::ranges::copy(options.run.settings, std::back_inserter(settings));
  facts.emplace_back("Settings", fmt::format("{}, seed {}", fmt::join(settings, ", "), options.run.seed));
  return facts;
}

void stage_files(const StudySection& section, const fs::path& folder, OutputSet& outputs) {
  const std::string stem = folder / section.table.id;
  if (!section.plots.empty()) outputs.stage(stem + ".svg").append(to_svg(section.plots));
  if (section.table.rows.empty()) return;
  outputs.stage(stem + ".csv").append(to_csv(section.table));
  outputs.stage(stem + ".tex").append(to_latex(section.table));
}

}  // namespace

StudyResult run_study(const StudyOptions& options) {
  ranks_of(options.run).require_single_process("a study");
  const StudyPlan plan = StudyPlan::read(options.plan);
  const std::vector<SectionRecipe> recipes = sections_of(plan, options.plan);
  StudyResult result{.report = options.output / "index.html"};
  const bool may_replace = options.run.force || TrainingFolder::has_runs_below(options.output / "models");
  OutputSet outputs({options.plan, plan.test_labels, plan.train_views, plan.test_views, options.run.config},
                    may_replace);
  outputs.reserve(result.report, may_replace ? IfExists::kResume : IfExists::kRefuse);
  for (const SectionRecipe& recipe : recipes) {
    for (const char* extension : {".csv", ".svg", ".tex"}) outputs.reserve(options.output / (recipe.id + extension));
  }
  StudyRunner runner(plan, options);
  if (std::ranges::any_of(recipes, &SectionRecipe::has_view_select)) runner.embedder();
  if (std::ranges::any_of(recipes, &SectionRecipe::has_retrieval)) runner.retrieval_embedder();

  StudyReport report{facts_of(runner, plan, options)};
  for (const SectionRecipe& recipe : recipes) {
    for (StudySection& section : recipe.make(runner, plan, options)) {
      stage_files(section, options.output, outputs);
      result.titles.push_back(section.table.title);
      report.sections.push_back(std::move(section));
    }
    outputs.stage(result.report).append(study_page_html(report));
    outputs.commit();  // A study takes days, so each part is shown when it is done.
  }
  return result;
}

}  // namespace sav
