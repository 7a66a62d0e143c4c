#pragma once

#include "commands/summarize/highlight_scorer.h"
#include "core/intervals.h"
#include "sav/select.h"
#include "story/shortening.h"

namespace sav {

/// Chooses what an edit keeps of a shoot.
class HighlightPicker {
 public:
  /// Refuses a bad length, model or setting before any slow work. `options.keep` must be set.
  HighlightPicker(const SelectOptions& options, const RunContext& context);

  /// Names it in an edit's `made_with`.
  [[nodiscard]] const std::string& scorer_name() const { return scorer_name_; }

  /// The parts of `footage` to keep. A share is of `whole` frames.
  [[nodiscard]] FrameSet choose(const AnalyzedShoot& analyzed, const std::vector<RatedSentence>& sentences,
                                const ShortFootage& footage, FrameRate rate, int64_t whole) const;

 private:
  Keep keep_;
  Time least_piece_;
  double cohesion_;
  std::string scorer_name_;
  std::unique_ptr<HighlightScorer> scorer_;
};

}  // namespace sav
