#include "pipeline/study/tabulator.h"

#include "metrics/operating_points.h"
#include "pipeline/study/paper_results.h"

namespace sav {
namespace {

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
  const Recordings takes = runner_.recordings(model.run, TestSet::kTakes);
  std::map<std::string, std::array<std::vector<SwitchPrediction>, 2>> scenarios;
  size_t next = 0;
  for (const Take& take : runner_.test_takes()) {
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
