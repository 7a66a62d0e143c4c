#pragma once

#include <string>
#include <vector>

#include "analysis/shoot_analyzer.h"
#include "commands/train/switch_training.h"
#include "director/style.h"
#include "sav/train.h"

namespace sav {

/// What a part of a final edit is for.
enum class Purpose { kTraining, kValidation, kTest };

/// A shoot, and what its editor showed of it.
struct AnalyzedEdit {
  std::string key;  ///< The shoot's identity, by content.
  AnalyzedShoot analyzed;
  Narration narration;  ///< On the shoot's clock.
  FrameRate rate;
  std::vector<Showing> shown;  ///< In order on the shoot's clock. Time that was shown twice counts once.
  std::vector<Time> borders;   ///< Of the parts, which hold equal amounts of `shown`.

  /// The parts for one purpose, in order. They are spread over the whole edit.
  [[nodiscard]] std::vector<TimeSpan> parts(Purpose purpose) const;
};

std::vector<AnalyzedEdit> analyze_final_edits(const std::vector<FinalEdit>& edits, ShootAnalyzer& analyzer,
                                              const Cache& cache, bool with_narration);

/// The moments of the training and the validation parts.
Split split_edits(const std::vector<AnalyzedEdit>& edited_shoots, const MomentOptions& options);

/// What `shots`, which are in order, do within some parts of a shoot.
struct ShotTally {
  Time shown{}, ego{};
  int64_t cuts = 0;

  void add(const std::vector<Showing>& shots, const Shoot& shoot, const std::vector<TimeSpan>& parts);
  [[nodiscard]] Style style() const { return {cuts * 60 / to_seconds(shown), to_seconds(ego) / to_seconds(shown)}; }
};

/// The style of all but the test parts.
Style taught_style(const std::vector<AnalyzedEdit>& edited_shoots);

}  // namespace sav
