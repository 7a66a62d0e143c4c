#pragma once

#include <vector>

#include "director/scorer.h"
#include "director/steps.h"

namespace sav {

/// A score for each of a step's cameras.
using CameraScores = std::vector<CameraScore>;

/// Asks the scorer about steps, in batches. A scorer without memory is asked about each step only once.
class StepScores {
 public:
  /// `scorer` and `steps` must outlive this object.
  StepScores(Scorer& scorer, const std::vector<Step>& steps, double close_up_bias);

  [[nodiscard]] Time memory() const { return scorer_.memory(); }
  /// The scores of one step after each of several different histories. They are valid until the next call.
  std::span<const CameraScores> at(int step, const std::vector<std::vector<Showing>>& histories);
  /// The scores of every step of a whole edit.
  [[nodiscard]] std::vector<CameraScores> along(const Path& path) const;

 private:
  [[nodiscard]] Query query(int step, std::vector<Showing> history) const;
  [[nodiscard]] std::vector<CameraScores> ask(const std::vector<Query>& queries) const;

  Scorer& scorer_;
  const std::vector<Step>& steps_;
  double close_up_bias_;
  std::vector<CameraScores> by_step_;  ///< Filled only for a scorer without memory.
  std::vector<CameraScores> latest_;
};

}  // namespace sav
