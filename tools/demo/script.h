#pragma once

// What happens when in the demo shoot, in which a presenter makes a pizza. Times are in seconds.

#include <array>
#include <string>
#include <string_view>

#include "geometry.h"
#include "sav/time.h"

namespace sav::demo {

using Span = Interval<double>;

inline constexpr double kLength = 30;
inline constexpr Span kRolling{6, 9.3}, kSpreading{9.8, 12.8}, kWalking{13.3, 19}, kTopping{19.6, 25.6};
inline constexpr double kBowlTaken = 16.1;
inline constexpr double kStepsPerSecond = 2.5;
inline constexpr int kToppings = 10;

inline constexpr Vec kPizza{0, 0.92, 0.22};
inline constexpr Vec kSaucePot{-0.36, 0.9, 0.3};
inline constexpr Vec kBowlOnCounter{1.55, 0.9, -1.2}, kBowlOnTable{0.36, 0.9, 0.24};

struct Line {
  Span span;
  std::string_view words;
};

inline constexpr std::array kLines{
    Line{{0.4, 2.8}, "Hello everyone, and welcome back to my kitchen."},
    Line{{3.0, 5.7}, "Today I want to tell you about my favourite pizza."},
    Line{{6.2, 9.3}, "Roll the dough out from the middle, like this."},
    Line{{9.7, 12.8}, "Now spread the sauce in a thin spiral, right to this edge."},
    Line{{13.4, 16.0}, "Let me walk over to the counter for a moment."},
    Line{{16.2, 18.9}, "My grandmother taught me this recipe years ago."},
    Line{{19.6, 22.4}, "Look closely: press each slice down with your fingertips."},
    Line{{22.7, 25.5}, "Tuck a basil leaf in here, and another one here."},
    Line{{26.2, 29.5}, "That's all for today. Thanks for watching, and see you next time!"},
};

/// The lines as a SubRip file.
std::string narration_srt();

/// How far the mouth is open, from 0 to 1.
double voice_level(double t);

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
  Vec bowl;

  /// A place given as (to the presenter's left, up, forward) from the feet.
  [[nodiscard]] Vec at(Vec offset) const {
    return feet + cross({0, 1, 0}, facing) * offset.x + Vec{0, offset.y, 0} + facing * offset.z;
  }
};

Pose pose_at(double t);

}  // namespace sav::demo
