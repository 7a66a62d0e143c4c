#pragma once

#include "commands/study/runner.h"
#include "report/study_page.h"

namespace sav {

struct NamedRun {
  std::string name;  ///< As the report calls it.
  Run run;
};

/// Turns the runs' predictions into tables and plots.
class Tabulator {
 public:
  Tabulator(StudyRunner& runner, const StudyOptions& options) : runner_(runner), options_(options) {}

  /// Each row is tested against the one whose run is `reference`.
  ResultTable table(const std::vector<NamedRun>& rows, const Run& reference, const std::vector<TestSet>& sets);
  /// A row for each scenario with ten samples or more, and each of the two runs.
  ResultTable by_scenario(const NamedRun& model, const NamedRun& baseline);
  /// ROC or precision-recall curves, on the same view and on switches.
  std::vector<Plot> curves(const std::vector<NamedRun>& runs, TestSet set, bool roc);

  static std::string name_of(TestSet set) { return set == TestSet::kEdited ? "Edited videos" : "Multi-camera takes"; }

 private:
  /// With p-values unless `reference` is empty.
  [[nodiscard]] Result result_of(std::span<const SwitchPrediction> predictions,
                                 std::span<const SwitchPrediction> reference) const;

  StudyRunner& runner_;
  const StudyOptions& options_;
};

}  // namespace sav
