#pragma once

// What happens when in the demo shoot, in which a presenter makes a pizza. Times are in seconds.
// They follow the lines in voice.csv, which scripts/demo_voice.py writes.

#include <array>

#include "geometry.h"
#include "sav/time.h"

namespace sav::demo {

using Span = Interval<double>;

inline constexpr double kLength = 100;
inline constexpr Span kRolling{21.4, 32.2}, kSpreading{36, 42.6}, kWalking{54.6, 60.3}, kTopping{69.5, 84.5};
inline constexpr Span kIdle{43.2, 54.4};  ///< Nothing moves, not even the head camera.
inline constexpr double kBowlTaken = kWalking.begin + 2.8;
inline constexpr double kStepsPerSecond = 2.5;
inline constexpr int kToppings = 10;

inline constexpr Vec kPizza{0, 0.92, 0.22};
inline constexpr Vec kSaucePot{-0.36, 0.9, 0.3};
inline constexpr Vec kBowlOnCounter{1.55, 0.9, -1.2}, kBowlOnTable{0.36, 0.9, 0.24};

/// When the topping with this index lands on the pizza, and where.
double topping_time(int index);
Vec topping_place(int index);

/// Where the spoon is when `share` of the sauce has been spread.
Vec sauce_place(double share);

/// The presenter at one moment.
struct Pose {
  Vec feet;
  Vec facing;                ///< Level, of length 1.
  Vec gaze;                  ///< What the head camera points at.
  std::array<Vec, 2> hands;  ///< Right, left.
  double stride = 0;         ///< From -1 to 1.
  double walking = 0;        ///< From 0 to 1.
  double waving = 0;         ///< From 0 to 1.
  double sway = 0;           ///< Of the head, from -1 to 1.
  Vec bowl;

  /// A place given as (to the presenter's left, up, forward) from the feet.
  [[nodiscard]] Vec at(Vec offset) const {
    return feet + cross({0, 1, 0}, facing) * offset.x + Vec{0, offset.y, 0} + facing * offset.z;
  }
};

Pose pose_at(double t);

}  // namespace sav::demo
