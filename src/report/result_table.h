#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "sav/evaluation.h"

namespace sav {

/// Accuracy, AUC and AP.
using MetricTriple = std::array<double, 3>;

/// One scorer on one test set.
struct Result {
  std::optional<Scores> scores;          ///< Absent if it does not apply there.
  std::optional<MetricTriple> p_values;  ///< Of its difference from the table's reference row.
  std::optional<MetricTriple> paper;     ///< What the paper reports.
};

struct ResultRow {
  std::string name;
  bool is_reference = false;
  std::vector<Result> results;  ///< By test set.
};

struct ResultTable {
  std::string id;  ///< Such as "table1"; it names the files.
  std::string title, note;
  std::vector<std::string> test_sets;
  std::vector<ResultRow> rows;
};

/// A line for each row, test set and metric.
std::string to_csv(const ResultTable& table);
/// For the package booktabs.
std::string to_latex(const ResultTable& table);
std::string to_html(const ResultTable& table);

}  // namespace sav
