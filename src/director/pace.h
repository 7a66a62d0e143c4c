#pragma once

#include <algorithm>

#include "sav/time.h"

namespace sav {

/// What makes an edit's rhythm, as costs in the director's unit. All zero leaves the rhythm to the scores.
struct Pace {
  double tiring = 0;           ///< How much a settled shot's score drops with each further second.
  double brief_cost = 0;       ///< Of a shot of the least length. It falls to zero at the length of a settled one.
  double off_beat_cost = 0;    ///< Of a cut that is not at a natural moment.
  double like_angle_cost = 0;  ///< Of a cut between two cameras that show the same picture.
  double jump_cost = 0;        ///< Of keeping the angle across a jump in time, if another is good.
};

/// The costs that depend on how long a shot has run.
class ShotAge {
 public:
  ShotAge(const Pace& pace, Time min_shot) : pace_(pace), settled_(min_shot + kSettling) {}

  /// Per second on screen at this age, while another camera is good.
  [[nodiscard]] double fatigue(Time age) const {
    return std::clamp(pace_.tiring * to_seconds(age - settled_), 0.0, kMostFatigue);
  }
  /// Of ending at this age.
  [[nodiscard]] double brevity(Time age) const {
    const double missing = std::max(0.0, to_seconds(settled_ - age) / to_seconds(kSettling));
    return pace_.brief_cost * missing * missing;
  }
  /// The most that being older by `lead` can still cost a shot.
  [[nodiscard]] double extra_fatigue(Time lead) const { return pace_.tiring > 0 ? kMostFatigue * to_seconds(lead) : 0; }

 private:
  static constexpr Time kSettling = std::chrono::milliseconds(2500);
  static constexpr double kMostFatigue = 2;

  Pace pace_;
  Time settled_;
};

}  // namespace sav
