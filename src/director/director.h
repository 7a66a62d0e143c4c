#pragma once

#include <vector>

#include "core/intervals.h"
#include "director/coverage.h"
#include "director/pace.h"
#include "director/scorer.h"
#include "sav/edit.h"
#include "sav/rules.h"

namespace sav {

/// Costs are in the objective's unit: log-probability times seconds.
struct DirectorOptions {
  Time step = std::chrono::milliseconds(500);  ///< The spacing of possible cuts.
  int beam = 64;                               ///< How many partial edits are kept at each step.
  double cut_cost = 1.5;                       ///< Negative rewards cuts.
  double mid_word_cost = 0.5;                  ///< On top of cut_cost.
  Pace pace;
};

/// What is to be edited, and by which rules.
struct EditRequest {
  FrameRate rate;
  FrameSet ranges;  ///< On the shoot's clock. There must be at least one.
  Rules rules;
  std::vector<TimeSpan> words;  ///< Where a cut would interrupt speech, in order.
  /// Natural moments for a cut, such as the pause after a sentence. In any order; one may be an instant.
  std::vector<TimeSpan> beats;
  /// By camera and camera, 0-1: how much alike their pictures are. Empty if each is like itself alone.
  std::vector<std::vector<double>> likeness;
  std::vector<int64_t> cuts;        ///< Frames at which a cut must be possible, in order.
  std::vector<Retiming> retimings;  ///< In order and without overlap. The rules count time in the finished video.
};

/// Cameras of one name are angles of one camera, which pins and bans treat alike.
/// The best shots for the ranges, leaving out time when no camera rolls. See docs/director.md.
/// Throws an Error if no edit in whole frames obeys the rules.
std::vector<Shot> direct(const Shoot& shoot, const EditRequest& request, Scorer& scorer,
                         const DirectorOptions& options);

/// Throws the Error that direct() would throw for these rules. Needs no scores, so it can run before any slow work.
void check_rules(const Shoot& shoot, const EditRequest& request);

}  // namespace sav
