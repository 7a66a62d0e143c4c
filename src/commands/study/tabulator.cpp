#include "commands/study/tabulator.h"

#include <map>
#include <optional>
#include <string>

#include "metrics/ranking.h"
#include "report/result_table.h"

namespace sav {
namespace {

// From Tables 1 to 6 of the paper's first version. Its Figures 3 and 4 state no numbers.
/// What the paper reports for a run of this name, on HowTo100M or on Ego-Exo4D.
std::optional<MetricTriple> paper_result(const std::string& run, bool on_takes) {
  static const std::map<std::string, MetricTriple> howto100m{
      {"all-ego", {50.0, 50.0, 50.0}},        {"all-exo", {50.0, 50.0, 50.0}},
      {"random", {52.0, 52.0, 51.0}},         {"last-frame", {42.3, 42.3, 53.4}},
      {"retrieval-f", {53.0, 53.0, 52.7}},    {"retrieval-n", {52.3, 52.3, 51.8}},
      {"retrieval-next", {52.6, 52.6, 53.2}}, {"detector", {59.4, 63.8, 60.5}},
      {"only-n", {53.5, 54.4, 52.3}},         {"only-next", {55.4, 57.8, 56.2}},
      {"only-f", {53.3, 54.5, 54.7}},         {"only-f-next", {55.5, 60.1, 58.1}},
      {"only-n-next", {57.5, 59.3, 56.6}},    {"only-f-n", {56.0, 60.9, 57.4}},
      {"labels-by-clip", {51.5, 51.9, 52.3}}, {"frames-2s", {59.4, 63.1, 59.6}},
      {"frames-4s", {59.0, 63.4, 60.2}},      {"frames-16s", {55.4, 59.1, 57.0}},
      {"frames-32s", {52.8, 55.0, 53.6}},     {"narration-2s", {56.1, 55.9, 56.2}},
      {"narration-4s", {52.4, 53.9, 53.4}},   {"narration-8s", {55.5, 60.2, 58.0}},
      {"narration-16s", {56.1, 60.2, 58.0}},
  };
  static const std::map<std::string, MetricTriple> egoexo4d{
      {"all-ego", {50.0, 50.0, 50.0}},        {"all-exo", {50.0, 50.0, 50.0}},
      {"random", {49.3, 49.3, 49.7}},         {"last-frame", {50.0, 50.0, 50.0}},
      {"retrieval-f", {52.1, 52.1, 53.4}},    {"retrieval-n", {51.8, 51.8, 50.7}},
      {"retrieval-next", {52.0, 52.0, 52.5}}, {"clip-viewselect", {52.5, 52.2, 53.4}},
      {"detector", {51.2, 56.4, 55.4}},       {"only-n", {50.0, 48.7, 49.0}},
      {"only-next", {49.8, 49.8, 50.0}},      {"only-f", {51.0, 53.4, 53.2}},
      {"only-f-next", {52.1, 54.2, 52.6}},    {"only-n-next", {50.0, 53.0, 52.6}},
      {"only-f-n", {51.8, 54.9, 54.2}},       {"selector-from-scratch", {50.1, 51.6, 51.3}},
      {"selector", {54.0, 57.3, 56.0}},
  };
  const std::map<std::string, MetricTriple>& results = on_takes ? egoexo4d : howto100m;
  return results.contains(run) ? std::optional(results.at(run)) : std::nullopt;
}

constexpr size_t kLeastScenarioSamples = 10;
constexpr size_t kMaxCurvePoints = 400;

PlotSeries curve_of(const std::string& name, const std::vector<Prediction>& predictions, bool roc) {
  const std::vector<OperatingPoint> points = operating_points(predictions);
  PlotSeries series{name};
  if (points.empty()) return series;
  series.points.push_back({0, roc ? 0 : points.front().precision});
  const size_t stride = points.size() / kMaxCurvePoints + 1;
  for (size_t i = (points.size() - 1) % stride; i < points.size(); i += stride) {
    const OperatingPoint& point = points[i];
    // Precision is drawn in steps, as average precision counts it.
    if (!roc) series.points.push_back({series.points.back().x, point.precision});
    series.points.push_back(roc ? PlotPoint{point.false_alarms, point.recall}
                                : PlotPoint{point.recall, point.precision});
  }
  return series;
}

}  // namespace

Result Tabulator::result_of(std::span<const SwitchPrediction> predictions,
                            std::span<const SwitchPrediction> reference) const {
  Result result{score_switches(predictions, options_.resamples, options_.run.seed).balanced};
  if (reference.size() == predictions.size()) {
    result.p_values = compare_switches(reference, predictions, options_.resamples, options_.run.seed);
  }
  return result;
}

ResultTable Tabulator::table(const std::vector<NamedRun>& rows, const Run& reference,
                             const std::vector<TestSet>& sets) {
  ResultTable table;
  for (const TestSet set : sets) table.test_sets.push_back(name_of(set));
  for (const auto& [name, run] : rows) {
    ResultRow& row = table.rows.emplace_back(ResultRow{name, run.name == reference.name && !run.other_history});
    for (const TestSet set : sets) {
      Result& result = row.results.emplace_back();
      if (run.other_history && set == TestSet::kEdited) continue;
      const std::span<const SwitchPrediction> against = runner_.predictions(reference, set);
      result = result_of(runner_.predictions(run, set), against.first(row.is_reference ? 0 : against.size()));
      if (!run.other_history) result.paper = paper_result(run.name, set == TestSet::kTakes);
    }
  }
  return table;
}

ResultTable Tabulator::by_scenario(const NamedRun& model, const NamedRun& baseline) {
  const std::vector<SwitchPrediction>& ours = runner_.predictions(model.run, TestSet::kTakes);
  const std::vector<SwitchPrediction>& theirs = runner_.predictions(baseline.run, TestSet::kTakes);
  const ShootSet takes = runner_.shoots(model.run, TestSet::kTakes);
  std::map<std::string, std::array<std::vector<SwitchPrediction>, 2>> scenarios;
  size_t next = 0;
  for (const AnalyzedTake& take : runner_.test_takes()) {
    auto& [of_model, of_baseline] = scenarios[take.scenario.empty() ? "All" : take.scenario];
    for (const size_t end = next + test_moments(*takes.load(take.key)).size(); next < end; ++next) {
      of_model.push_back(ours[next]);
      of_baseline.push_back(theirs[next]);
    }
  }
  ResultTable table{.test_sets = {model.name, baseline.name}};
  for (const auto& [scenario, both] : scenarios) {
    if (both[0].size() >= kLeastScenarioSamples)
      table.rows.push_back({scenario, false, {result_of(both[0], {}), result_of(both[1], both[0])}});
  }
  return table;
}

std::vector<Plot> Tabulator::curves(const std::vector<NamedRun>& runs, TestSet set, bool roc) {
  std::vector<Plot> plots;
  for (const bool switches : {false, true}) {
    Plot& plot = plots.emplace_back(Plot{
        .title = fmt::format("{}, {}", roc ? "Recall" : "Precision", switches ? "on switches" : "on the same view"),
        .x_label = roc ? "share of exo called ego" : "recall",
        .x_range = {{0, 1}},
        .y_range = {{0, 1}}});
    for (const auto& [name, run] : runs) {
      std::vector<Prediction> subset;
      for (const SwitchPrediction& sample : runner_.predictions(run, set)) {
        if (sample.is_switch() == switches) subset.push_back(sample.prediction);
      }
      plot.series.push_back(curve_of(name, subset, roc));
    }
  }
  return plots;
}

}  // namespace sav
