#pragma once

#include "commands/common/highlight_videos.h"
#include "metrics/summary_metrics.h"

namespace sav {

/// One scorer on the test videos of one set.
struct HighlightTrial {
  std::string scorer;
  std::vector<std::vector<double>> scores;  ///< By video and segment. Empty for a baseline that looks at nothing.
  std::vector<SummaryMeasures> measures;    ///< By video.
};

struct TestedSet {
  std::vector<HighlightFile> videos;
  std::vector<HighlightTrial> trials;
};

// `tested` and `evaluations` are by set.

/// A row for each scorer and segment.
std::string highlight_scores_csv(const std::vector<TestedSet>& tested,
                                 const std::vector<HighlightSetEvaluation>& evaluations);

/// A page that stands alone.
std::string highlight_report_html(const std::vector<TestedSet>& tested,
                                  const std::vector<HighlightSetEvaluation>& evaluations);

}  // namespace sav
