#include "script.h"

namespace sav::demo {
namespace {

constexpr Vec kAtTable{0, 0, -0.22}, kAtCounter{1.45, 0, -0.75};
constexpr Vec kAbove{0, 0.05, -0.07};  ///< From what the fingers touch to the palm.
constexpr double kToppingPeriod = kTopping.length() / kToppings;

/// 1 during `span`, easing in and out just outside it.
double during(double t, Span span) { return ease(t, span.begin - 0.5, span.begin) - ease(t, span.end, span.end + 0.5); }

void blend(Vec& value, Vec towards, double share) { value = value + (towards - value) * share; }

/// `t` counts from the start of the walk.
void walk(Pose& pose, double t) {
  pose.feet = glide<Vec>(t, {{0.2, kAtTable}, {2.4, kAtCounter}, {3.2, kAtCounter}, {5.4, kAtTable}});
  const double heading = glide<double>(
      t, {{-0.1, 0.25}, {0.6, -0.05}, {1.9, -0.05}, {2.5, -0.22}, {2.9, -0.22}, {3.6, 0.42}, {4.9, 0.42}, {5.7, 0.25}});
  pose.facing = around(heading, 1);
  pose.walking = during(t, {0.3, kWalking.length() - 0.4});
  pose.stride = std::sin(kTurn / 2 * kStepsPerSecond * t) * (during(t, {0.6, 2}) + during(t, {3.6, 5}));
  pose.feet.y = 0.02 * std::abs(pose.stride);
}

/// 1 while the presenter has a hand on the head camera, before the take and after it.
double fiddling(double t) { return during(t, {0, 2.8}) + during(t, {96.5, kLength}); }

void move_head(Pose& pose, double t) {
  const double awake = t - std::clamp(t - kIdle.begin, 0.0, kIdle.length());
  pose.sway = std::sin(2 * awake);
  pose.gaze = kPizza + Vec{0.008 * std::sin(1.3 * awake), 0, 0.006 * std::sin(0.9 * awake)};
  blend(pose.gaze, pose.at({0.08 * std::sin(3 * t), 1.1 + 0.04 * std::sin(5 * t), 0.8}), fiddling(t));
  blend(pose.gaze, pose.at({0.25 * pose.stride, 1.25, 0.9}), pose.walking);
}

/// From the bowl to the pizza and back, once for each topping.
Vec topping_hand(double t) {
  const int index = std::clamp(static_cast<int>((t - kTopping.begin) / kToppingPeriod), 0, kToppings - 1);
  const double reach = 1 - ease(std::abs(t - topping_time(index)), 0.04, kToppingPeriod / 2);
  Vec hand = kBowlOnTable + Vec{0, 0.07, 0};
  blend(hand, topping_place(index), reach);
  return hand + kAbove + Vec{0, 0.2 * reach * (1 - reach), 0};
}

void move_hands(Pose& pose, double t) {
  auto& [right, left] = pose.hands;
  const double talking = during(t, {11.8, 19.6}) + during(t, {61.6, 63.8}) + during(t, {85.6, 89.4});
  for (const double side : {-1.0, 1.0}) {
    Vec& hand = side < 0 ? right : left;
    hand = pose.at({0.27 * side, 0.95, 0.3});
    blend(hand, pose.at({0.33 * side, 1.14 + 0.05 * std::sin(4 * t + side), 0.22}), talking);
    blend(hand, kPizza + Vec{0.17 * side, 0.06, -0.04 + 0.08 * std::sin(kTurn * t)}, during(t, kRolling));
    blend(hand, pose.at({0.25 * side, 0.88, 0.05 + 0.14 * side * pose.stride}), pose.walking);
  }
  blend(right, sauce_place(ease(t, kSpreading.begin, kSpreading.end)) + Vec{-0.07, 0.08, -0.1}, during(t, kSpreading));
  pose.waving = during(t, {8.8, 10.4}) + during(t, {90.6, 92.8});
  blend(right, pose.at({-0.42 + 0.06 * std::sin(9 * t), 1.55, 0.12}), pose.waving);
  blend(right, pose.at({-0.2, 1.58 + 0.01 * std::sin(7 * t), 0.06}), fiddling(t));

  pose.bowl = kBowlOnCounter;
  blend(pose.bowl, pose.at({0.14, 1.02, 0.33}), ease(t, kBowlTaken, kBowlTaken + 0.4));
  blend(pose.bowl, kBowlOnTable, ease(t, kWalking.end - 0.4, kWalking.end + 0.1));
  blend(left, pose.bowl + Vec{0, 0.05, 0} - pose.facing * 0.12, during(t, {kBowlTaken, kWalking.end + 0.1}));
  blend(left, topping_hand(t), during(t, kTopping));
}

}  // namespace

double topping_time(int index) { return kTopping.begin + (index + 0.5) * kToppingPeriod; }

Vec topping_place(int index) {
  if (index == 0) return kPizza;
  return kPizza + (index < 6 ? around(index / 5.0, 0.098) : around(index / 5.0 + 0.1, 0.085));
}

Vec sauce_place(double share) { return kPizza + around(3.5 * share, 0.115 * std::min(1.0, 1.4 * share)); }

Pose pose_at(double t) {
  Pose pose;
  walk(pose, t - kWalking.begin);
  move_head(pose, t);
  move_hands(pose, t);
  return pose;
}

}  // namespace sav::demo
