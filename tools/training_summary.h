#pragma once

#include <filesystem>

#include <fmt/format.h>

#include "command_line.h"
#include "core/text.h"
#include "sav/train.h"

namespace sav {

inline void print_training_summary(const TrainingResult& result, const std::filesystem::path& folder) {
  if (!wants_summary()) return;
  fmt::print("Trained for {}, and kept the model of step {}\n", counted(result.steps, "step"), result.best_step);
  if (!result.agreement.empty()) {
    fmt::print("Agreement with {} of the final edits that training never saw:\n",
               format_time(from_seconds(result.held_out_s)));
    fmt::print("  {:20} {:>9} {:>12} {:>14}\n", "", "same view", "same camera", "cuts a minute");
    for (const Agreement& row : result.agreement) {
      fmt::print("  {:20} {:8.1f}% {:11.1f}% {:14.1f}\n", row.scorer, row.same_view, row.same_camera,
                 row.cuts_per_minute);
    }
  } else if (result.auc) {
    fmt::print("On the samples that chose that step: accuracy {:.1f}, AUC {:.1f}, AP {:.1f}; chance is 50\n",
               *result.accuracy, *result.auc, *result.ap);
  }
  if (result.network_weight > 0) {
    fmt::print("In an edit the network counts {:.0f}% beside the starter\n", 100 * result.network_weight);
  } else {
    fmt::print("{}, so edits take only your pace and share of close-ups\n",
               result.is_weight_measured ? "The network did not clearly beat the starter's cues"
                                         : "Too few switches were held out to judge the network");
  }
  if (result.test_videos > 0) fmt::print("Left {} unseen, for sav-eval\n", counted(result.test_videos, "video"));
  fmt::print("Wrote {}; its curves are in {}\n", folder.string(), (folder / "curves.svg").string());
}

}  // namespace sav
