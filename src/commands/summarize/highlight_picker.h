#pragma once

#include "commands/summarize/highlight_scorer.h"
#include "core/intervals.h"
#include "sav/select.h"

namespace sav {

/// Chooses what an edit keeps of a shoot.
class HighlightPicker {
 public:
  /// Refuses a bad length, model or setting before any slow work. `options.keep` must be set.
  HighlightPicker(const SelectOptions& options, const RunContext& context);

  /// Names it in an edit's `made_with`.
  [[nodiscard]] const std::string& scorer_name() const { return scorer_name_; }

  /// The parts of `range` to keep. `edit` has its shoot, rate and transcript.
  [[nodiscard]] FrameSet choose(const AnalyzedShoot& analyzed, const Edit& edit, FrameSpan range) const;

 private:
  Keep keep_;
  Time least_piece_;
  double cohesion_;
  std::string scorer_name_;
  std::unique_ptr<HighlightScorer> scorer_;
};

}  // namespace sav
