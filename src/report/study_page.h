#pragma once

#include <string>
#include <vector>

#include "report/plot.h"
#include "report/result_table.h"
#include "sav/view.h"

namespace sav {

struct ExampleFrame {
  std::string image_url;
  std::string caption;
};

/// One test sample, as the model saw it.
struct Example {
  std::string source;
  Time time{};
  std::vector<ExampleFrame> past, ahead;
  std::string past_words, next_words;
  View truth = View::kExo;
  bool is_switch = false;
  double p_ego = 0.5;
};

/// A heading with a table, or plots, or both, or examples.
struct StudySection {
  ResultTable table;  ///< Its id, title and note are the section's, even if it has no rows.
  std::vector<Plot> plots;
  std::vector<Example> examples;
};

struct StudyReport {
  std::vector<std::pair<std::string, std::string>> facts;  ///< What was run, on what.
  std::vector<StudySection> sections;
};

/// A page that stands alone, but for its links to ID.csv, ID.tex and ID.svg beside it.
std::string study_page_html(const StudyReport& report);

}  // namespace sav
