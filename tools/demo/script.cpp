#include "script.h"

#include <fmt/format.h>

namespace sav::demo {
namespace {

constexpr Vec kAtTable{0, 0, -0.22}, kAtCounter{1.45, 0, -0.75};
constexpr Vec kAbove{0, 0.05, -0.07};  ///< From what the fingers touch to the palm.
constexpr double kToppingPeriod = kTopping.length() / kToppings;

/// 1 during `span`, easing in and out just outside it.
double during(double t, Span span) { return ease(t, span.begin - 0.5, span.begin) - ease(t, span.end, span.end + 0.5); }

void blend(Vec& value, Vec towards, double share) { value = value + (towards - value) * share; }

void walk(Pose& pose, double t) {
  pose.feet = glide<Vec>(t, {{13.5, kAtTable}, {15.7, kAtCounter}, {16.5, kAtCounter}, {18.7, kAtTable}});
  const double heading = glide<double>(t, {{13.2, 0.25},
                                           {13.9, -0.05},
                                           {15.2, -0.05},
                                           {15.8, -0.22},
                                           {16.2, -0.22},
                                           {16.9, 0.42},
                                           {18.2, 0.42},
                                           {19, 0.25}});
  pose.facing = around(heading, 1);
  pose.walking = during(t, {kWalking.begin + 0.3, kWalking.end - 0.4});
  pose.stride = std::sin(kTurn / 2 * kStepsPerSecond * t) * (during(t, {13.9, 15.3}) + during(t, {16.9, 18.3}));
  pose.feet.y = 0.02 * std::abs(pose.stride);
  pose.gaze = kPizza + Vec{0.008 * std::sin(1.3 * t), 0, 0.006 * std::sin(0.9 * t)};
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
  const double talking = during(t, {2.8, 5.3}) + during(t, {26.1, 27.2});
  for (const double side : {-1.0, 1.0}) {
    Vec& hand = side < 0 ? right : left;
    hand = pose.at({0.27 * side, 0.95, 0.3});
    blend(hand, pose.at({0.33 * side, 1.14 + 0.05 * std::sin(4 * t + side), 0.22}), talking);
    blend(hand, kPizza + Vec{0.17 * side, 0.06, -0.04 + 0.08 * std::sin(kTurn * t)}, during(t, kRolling));
    blend(hand, pose.at({0.25 * side, 0.88, 0.05 + 0.14 * side * pose.stride}), pose.walking);
  }
  blend(right, sauce_place(ease(t, kSpreading.begin, kSpreading.end)) + Vec{-0.07, 0.08, -0.1}, during(t, kSpreading));
  pose.waving = during(t, {0.6, 2.0}) + during(t, {27.8, kLength});
  blend(right, pose.at({-0.42 + 0.06 * std::sin(9 * t), 1.55, 0.12}), pose.waving);

  pose.bowl = kBowlOnCounter;
  blend(pose.bowl, pose.at({0.14, 1.02, 0.33}), ease(t, kBowlTaken, kBowlTaken + 0.4));
  blend(pose.bowl, kBowlOnTable, ease(t, kWalking.end - 0.4, kWalking.end + 0.1));
  blend(left, pose.bowl + Vec{0, 0.05, 0} - pose.facing * 0.12, during(t, {kBowlTaken, kWalking.end + 0.1}));
  blend(left, topping_hand(t), during(t, kTopping));
}

}  // namespace

std::string narration_srt() {
  const auto stamp = [](double t) {
    const auto milliseconds = std::lround(1000 * t);
    return fmt::format("00:00:{:02},{:03}", milliseconds / 1000, milliseconds % 1000);
  };
  std::string text;
  int number = 0;
  for (const auto& [span, words] : kLines) {
    text += fmt::format("{}\n{} --> {}\n{}\n\n", ++number, stamp(span.begin), stamp(span.end), words);
  }
  return text;
}

double voice_level(double t) {
  for (const auto& [span, words] : kLines) {
    if (!span.contains(t)) continue;
    // One swell for each word, as long as the word is.
    const double letter = (t - span.begin) / span.length() * words.size();
    const size_t begin = words.rfind(' ', static_cast<size_t>(letter)) + 1;
    const size_t end = std::min(words.find(' ', begin), words.size());
    return std::max(0.0, std::sin(kTurn / 2 * (letter - begin) / (end - begin)));
  }
  return 0;
}

double topping_time(int index) { return kTopping.begin + (index + 0.5) * kToppingPeriod; }

Vec topping_place(int index) {
  if (index == 0) return kPizza;
  return kPizza + (index < 6 ? around(index / 5.0, 0.098) : around(index / 5.0 + 0.1, 0.085));
}

Vec sauce_place(double share) { return kPizza + around(3.5 * share, 0.115 * std::min(1.0, 1.4 * share)); }

Pose pose_at(double t) {
  Pose pose;
  walk(pose, t);
  move_hands(pose, t);
  return pose;
}

}  // namespace sav::demo
