#pragma once

#include <optional>
#include <vector>

#include "commands/common/run_context.h"
#include "narration/narration.h"

namespace sav {

/// Edits with one model: its scorer, and the search that suits it.
class ShotChooser {
 public:
  /// Refuses a model that cannot edit.
  ShotChooser(const StoredModel& model, const RunContext& context);

  [[nodiscard]] bool uses_narration() const { return scorers_.uses_narration(); }
  /// A learned model keeps to the pace that it learned. The words, beats and likeness of `request` are filled in here.
  [[nodiscard]] std::vector<Shot> choose(const AnalyzedShoot& analyzed, const Narration& narration,
                                         EditRequest request) const;

 private:
  ScorerFactory scorers_;
  DirectorOptions options_;
  std::optional<Style> style_;
};

}  // namespace sav
