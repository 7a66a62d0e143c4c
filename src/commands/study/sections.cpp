#include "commands/study/sections.h"

#include <algorithm>
#include <ranges>

#include <fmt/ranges.h>

#include "commands/study/examples.h"
#include "commands/study/tabulator.h"
#include "core/fail.h"

namespace sav {
namespace {

using Sections = std::vector<StudySection>;

constexpr int64_t kPapersLabels = 5000;

NamedRun baseline(std::string name, std::string run) {
  return {std::move(name), {Run::Kind::kBaseline, std::move(run)}};
}

NamedRun detector(std::string name, std::string run, SettingsChange change) {
  return {std::move(name), {Run::Kind::kDetector, std::move(run), std::move(change)}};
}

NamedRun with_inputs(std::string name, const std::string& run, bool frames, bool past_words, bool next_words) {
  return detector(std::move(name), "only-" + run, [=](Settings& settings) {
    settings.sample.frames = frames;
    settings.sample.past_words = past_words;
    settings.sample.next_words = next_words;
  });
}

StudySection section(ResultTable table, std::string id, std::string title, std::string note = "") {
  table.id = std::move(id);
  table.title = std::move(title);
  table.note = std::move(note);
  return {std::move(table)};
}

void add_ap(PlotSeries& series, double x, const Result& result) {
  if (result.scores && result.scores->ap.value)
    series.points.push_back({x, *result.scores->ap.value, result.scores->ap.interval});
}

class SectionMaker {
 public:
  SectionMaker(StudyRunner& runner, const StudyPlan& plan, const StudyOptions& options)
      : runner_(runner), plan_(plan), tabulator_(runner, options) {}

  Sections detection() {
    std::vector<NamedRun> rows = baselines();
    rows.push_back(detector_);
    if (!plan_.test_views.empty()) add_other_history(rows, detector_);
    return {section(
        tabulator_.table(rows, detector_.run, both_sets()), "table1", "Table 1. View-switch detection",
        "The paper's edited videos are HowTo100M, and its takes are Ego-Exo4D, which the detector has never seen. "
        "On takes, the paper's rule for the history can leak the target, so both rules are shown.")};
  }

  Sections selection() {
    std::vector<NamedRun> rows = baselines();
    rows.insert(rows.end(), {view_select_, scratch_, selector_});
    add_other_history(rows, selector_);
    return {section(tabulator_.table(rows, selector_.run, {TestSet::kTakes}), "table2",
                    "Table 2. Few-shot view selection",
                    fmt::format("Both selectors are trained on {} labels; the paper has {}.", labels_, kPapersLabels))};
  }

  Sections inputs() {
    const std::vector<NamedRun> rows{with_inputs("N only", "n", false, true, false),
                                     with_inputs("N' only", "next", false, false, true),
                                     with_inputs("F only", "f", true, false, false),
                                     with_inputs("F and N'", "f-next", true, false, true),
                                     with_inputs("N and N'", "n-next", false, true, true),
                                     with_inputs("F and N", "f-n", true, true, false),
                                     {"All three", detector_.run}};
    return {section(tabulator_.table(rows, detector_.run, both_sets()), "table3", "Table 3. The detector's inputs",
                    "F is the past frames, N the past narrations, and N' the next narration.")};
  }

  Sections label_level() {
    const bool by_shot = runner_.settings().moments.labels == LabelLevel::kShot;
    const std::string own = by_shot ? "shot" : "clip", other = by_shot ? "clip" : "shot";
    const auto change = [=](Settings& settings) {
      settings.moments.labels = by_shot ? LabelLevel::kClip : LabelLevel::kShot;
    };
    const std::vector<NamedRun> rows{detector("By " + other, "labels-by-" + other, change),
                                     {"By " + own, detector_.run}};
    return {section(tabulator_.table(rows, detector_.run, {TestSet::kEdited}), "table4",
                    "Table 4. Pseudo-labels by shot or by clip",
                    plan_.test_labels.empty()
                        ? fmt::format("Both are tested against the labels by {}, which favours those.", own)
                        : "")};
  }

  Sections frame_spans() {
    return {section(spans("frames", &SampleOptions::frames_span, plan_.frame_spans_s), "table5",
                    "Table 5. The span of past frames")};
  }

  Sections narration_spans() {
    return {section(spans("narration", &SampleOptions::narration_span, plan_.narration_spans_s), "table6",
                    "Table 6. The span of past narrations")};
  }

  Sections label_counts() {
    std::vector<NamedRun> rows{view_select_};
    for (const int64_t count : std::set(plan_.label_counts.begin(), plan_.label_counts.end())) {
      if (count >= selector_.run.labels) break;
      rows.push_back(
          {fmt::format("{} labels", count), {Run::Kind::kSelector, fmt::format("selector-{}", count), {}, count}});
    }
    rows.push_back({fmt::format("{} labels", selector_.run.labels), selector_.run});
    StudySection figure = section(tabulator_.table(rows, view_select_.run, {TestSet::kTakes}), "figure3",
                                  "Figure 3. The number of labels", "Whiskers are 95% intervals.");
    if (labels_ != kPapersLabels) figure.table.rows.back().results.front().paper.reset();
    PlotSeries ours{selector_.name, {}, true, true}, theirs{view_select_.name};
    for (size_t i = 1; i < rows.size(); ++i) {
      add_ap(ours, rows[i].run.labels, figure.table.rows[i].results.front());
      add_ap(theirs, rows[i].run.labels, figure.table.rows.front().results.front());
    }
    for (PlotPoint& point : theirs.points) point.whisker.reset();
    figure.plots = {{.title = "AP (%)", .x_label = "labels", .series = {ours, theirs}, .x_range = {{0, 5}}}};
    return {figure};
  }

  Sections scenarios() {
    StudySection figure =
        section(tabulator_.by_scenario(selector_, view_select_), "figure4", "Figure 4. By scenario",
                "Scenarios with ten samples or more. Here a star marks a difference from the selector.");
    Plot plot{.title = "AP (%)", .series = {{selector_.name, {}, false, true}, {view_select_.name, {}, false, true}}};
    for (const ResultRow& row : figure.table.rows) {
      for (size_t i = 0; i < plot.series.size(); ++i) add_ap(plot.series[i], plot.categories.size(), row.results[i]);
      plot.categories.push_back(row.name);
    }
    figure.plots = {plot};
    return {figure};
  }

  Sections curves() {
    Sections sections;
    const auto add = [&](const std::string& task, const std::vector<NamedRun>& runs, TestSet set) {
      for (const bool roc : {true, false}) {
        sections.push_back(section({}, fmt::format("{}-{}", roc ? "roc" : "precision-recall", task),
                                   fmt::format("{} curves of {}", roc ? "ROC" : "Precision-recall", task),
                                   fmt::format("{}, with ego as the class that is sought.", Tabulator::name_of(set))));
        sections.back().plots = tabulator_.curves(runs, set, roc);
      }
    };
    add("detection", {detector_, retrieval("F", "f"), retrieval("N'", "next")}, TestSet::kEdited);
    if (!plan_.train_views.empty()) add("selection", {selector_, view_select_, scratch_}, TestSet::kTakes);
    return sections;
  }

  Sections examples() {
    Sections sections;
    const auto add = [&](const std::string& task, const Run& run, TestSet set) {
      sections.push_back(section({}, "figure5-" + task, "Figure 5. Examples of " + task,
                                 "The model's surest right and wrong answers."));
      sections.back().examples =
          find_examples(runner_.shoots(run, set), runner_.predictions(run, set), runner_.settings().sample);
    };
    add("detection", detector_.run, TestSet::kEdited);
    if (!plan_.train_views.empty()) add("selection", selector_.run, TestSet::kTakes);
    return sections;
  }

 private:
  NamedRun retrieval(const std::string& input, const std::string& run) {
    return baseline(
        fmt::format("Retrieval-{}{}", input, runner_.retrieval_embedder() != nullptr ? "" : ", corpus features"),
        "retrieval-" + run);
  }

  std::vector<NamedRun> baselines() {
    return {baseline("All-ego", "all-ego"),
            baseline("All-exo", "all-exo"),
            baseline("Random", "random"),
            baseline("Last-frame", "last-frame"),
            retrieval("F", "f"),
            retrieval("N", "n"),
            retrieval("N'", "next")};
  }

  [[nodiscard]] std::vector<TestSet> both_sets() const {
    return plan_.test_views.empty() ? std::vector{TestSet::kEdited} : std::vector{TestSet::kEdited, TestSet::kTakes};
  }

  void add_other_history(std::vector<NamedRun>& rows, const NamedRun& model) const {
    for (NamedRun row : {baseline("Last-frame", "last-frame"), model}) {
      row.name += runner_.settings().moments.history == HistoryRule::kEnded ? ", paper's history" : ", ended history";
      row.run.other_history = true;
      rows.push_back(std::move(row));
    }
  }

  ResultTable spans(const std::string& input, Time SampleOptions::* field, const std::vector<double>& wanted) {
    const double own = to_seconds(runner_.settings().sample.*field);
    std::set<double> seconds(wanted.begin(), wanted.end());
    seconds.insert(own);
    std::vector<NamedRun> rows;
    for (const double span : seconds) {
      rows.push_back(detector(fmt::format("{:g} s", span), fmt::format("{}-{:g}s", input, span),
                              [=](Settings& settings) { settings.sample.*field = from_seconds(span); }));
      if (span == own) rows.back().run = detector_.run;
    }
    return tabulator_.table(rows, detector_.run, {TestSet::kEdited});
  }

  StudyRunner& runner_;
  const StudyPlan& plan_;
  Tabulator tabulator_;
  const int64_t labels_ = std::min(plan_.labels, runner_.available_labels());
  const NamedRun detector_{"Detector"};
  const NamedRun selector_{"Selector", {Run::Kind::kSelector, "selector", {}, labels_}};
  const NamedRun scratch_{"Without pretraining",
                          {Run::Kind::kSelectorFromScratch, "selector-from-scratch", {}, labels_}};
  const NamedRun view_select_ = baseline("CLIP-ViewSelect", "clip-viewselect");
};

template <auto Method>
Sections make(StudyRunner& runner, const StudyPlan& plan, const StudyOptions& options) {
  return (SectionMaker(runner, plan, options).*Method)();
}

}  // namespace

std::vector<SectionRecipe> sections_of(const StudyPlan& plan, const std::filesystem::path& file) {
  std::vector<SectionRecipe> recipes{{"table1", false, true, false, make<&SectionMaker::detection>},
                                     {"table2", true, true, true, make<&SectionMaker::selection>},
                                     {"table3", false, false, false, make<&SectionMaker::inputs>},
                                     {"table4", false, false, false, make<&SectionMaker::label_level>},
                                     {"table5", false, false, false, make<&SectionMaker::frame_spans>},
                                     {"table6", false, false, false, make<&SectionMaker::narration_spans>},
                                     {"figure3", true, false, true, make<&SectionMaker::label_counts>},
                                     {"figure4", true, false, true, make<&SectionMaker::scenarios>},
                                     {"curves", false, true, !plan.train_views.empty(), make<&SectionMaker::curves>},
                                     {"figure5", false, false, false, make<&SectionMaker::examples>}};
  const auto lacks_data = [&](const SectionRecipe& recipe) {
    return recipe.needs_selector && plan.train_views.empty();
  };
  for (const std::string& id : plan.only) {
    const auto recipe = std::ranges::find(recipes, id, &SectionRecipe::id);
    if (recipe == recipes.end()) {
      fail_in(file, "\"only\" names {}; use {}", id,
              fmt::join(recipes | std::views::transform(&SectionRecipe::id), ", "));
    }
    if (lacks_data(*recipe))
      fail_in(file, "{} needs a selector; add \"takes\", \"train_views\" and \"test_views\"", id);
  }
  std::erase_if(recipes, [&](const SectionRecipe& recipe) {
    return lacks_data(recipe) || (!plan.only.empty() && std::ranges::count(plan.only, recipe.id) == 0);
  });
  return recipes;
}

}  // namespace sav
