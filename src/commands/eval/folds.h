#pragma once

#include <filesystem>
#include <vector>

#include "commands/common/settings.h"
#include "scoring/predictions.h"

namespace sav {

/// A detector for each fold of a corpus, trained without that fold.
class FoldDetectors {
 public:
  /// Trains them in `folder`, or resumes. `folds` is from split_folds().
  FoldDetectors(const std::filesystem::path& corpus, Folds folds, const std::filesystem::path& folder,
                const RunOptions& run, const SettingsChange& change = {});

  [[nodiscard]] const std::vector<std::filesystem::path>& model_files() const { return files_; }
  /// As run_scorer(), with each video scored by the detector that never saw it.
  [[nodiscard]] std::vector<SwitchPrediction> predict(const ShootSet& videos, const ScorerOptions& options,
                                                      Ranks& ranks) const;

 private:
  Folds folds_;
  std::vector<std::filesystem::path> files_;
};

}  // namespace sav
