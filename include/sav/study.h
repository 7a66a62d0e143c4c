#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "sav/run_options.h"

namespace sav {

struct StudyOptions {
  std::filesystem::path plan;    ///< JSON that names the corpora and labels; see docs/reproduce.md.
  std::filesystem::path output;  ///< A folder. What is finished in it is not done again.
  int resamples = 1000;          ///< How many bootstrap resamples give the intervals.
  RunOptions run;
};

struct StudyResult {
  std::vector<std::string> titles;  ///< The titles of the report's sections.
  std::filesystem::path report;
};

/// Trains and evaluates what the paper's tables and figures need, and writes them as a report.
StudyResult run_study(const StudyOptions& options);

}  // namespace sav
