#include "scene.h"

#include "script.h"

namespace sav::demo {
namespace {

constexpr Colour kSkin = 0xE9B48E, kSkinShadow = 0xD49A74, kHair = 0x4A2E22, kShirt = 0x2F8A8C, kApron = 0xF6F0E4;
constexpr Colour kWood = 0xA8733F, kDarkWood = 0x7E5530, kWhite = 0xFAF8F2;
constexpr Colour kSauce = 0xD0432B, kCheese = 0xFFF6DC, kLeaf = 0x4C9A45;
constexpr double kWall = -1.6, kSideWall = 2.8, kTableTop = 0.9;
constexpr Vec kUp{0, 1, 0};

void draw_shell(Canvas& canvas) {
  canvas.box({-9, -1, -9}, {9, 0, 9}, 0xB9A58C);
  for (int i = -7; i < 7; ++i) canvas.box({0.4 * i, 0, kWall}, {0.4 * i + 0.012, 0, 4}, 0xA38F77);
  canvas.box({-9, 0, 5}, {9, 9, 6}, 0xF4E8D2);
  canvas.box({-9, 0, -9}, {-kSideWall, 9, 5}, 0xFFF6E2);
  canvas.box({kSideWall, 0, -9}, {9, 9, 5}, 0xFFF6E2);
  canvas.box({-kSideWall, 0, -9}, {kSideWall, 9, kWall}, 0xFFF6E2);
  canvas.box({-kSideWall, 0, kWall}, {kSideWall, 0.1, kWall + 0.02}, kWhite);
}

void draw_window(Canvas& canvas) {
  canvas.box({-1.85, 1.05, kWall}, {-0.65, 2.05, kWall + 0.02}, 0xFFFFFF);
  for (const double x : {-1.8, -1.23}) {
    for (const double y : {1.1, 1.57}) {
      canvas.solid({{x, y, kWall}, {x + 0.53, y, kWall}, {x, y + 0.43, kWall}, {x + 0.53, y + 0.43, kWall}}, 0xA6D8F4);
    }
  }
  canvas.ball({-1.6, 1.82, kWall}, 0.09, 0xFFE9A0, 0);
  canvas.box({-1.92, 1.01, kWall}, {-0.58, 1.05, kWall + 0.14}, 0xFFFFFF);
  const Vec plant{-0.92, 1.05, kWall + 0.08};
  for (int i = -2; i <= 2; ++i) {
    canvas.limb(plant + kUp * 0.1, 0.008, plant + Vec{0.065 * i, 0.36 - 0.03 * i * i, 0}, 0.035, kLeaf, 0.3);
  }
  canvas.pot(plant, 0.05, 0.13, 0.075, 0xCE7248, kHair);
}

void draw_counter(Canvas& canvas) {
  canvas.box({0.6, 0, kWall}, {2.4, 0.86, -1.1}, 0x86A8A0);
  for (const double x : {0.65, 1.23, 1.81}) {
    canvas.box({x, 0.08, -1.1}, {x + 0.54, 0.8, -1.09}, 0x9CBDB4);
    canvas.ball({x + 0.47, 0.68, -1.08}, 0.018, kWhite);
  }
  canvas.box({0.56, 0.86, kWall}, {2.44, 0.9, -1.06}, kWhite);
  canvas.pot({2.05, 0.9, -1.35}, 0.13, 0.17, 0.13, 0xD8584A, 0xB8463A);
  canvas.box({0.7, 1.6, kWall}, {2.2, 1.64, kWall + 0.2}, kWood);
  int jar = 0;
  for (const Colour colour : {0xE8B84A, 0xD8584A, 0x7FA860, 0xF2E2C0, 0x6C94C0}) {
    canvas.pot({0.87 + 0.29 * jar, 1.64, kWall + 0.1}, 0.07, 0.16 + 0.05 * (jar % 3), 0.06, colour, kDarkWood);
    ++jar;
  }
}

void draw_table(Canvas& canvas) {
  for (const double z : {0.04, 0.68}) {
    for (const double x : {-0.86, 0.79}) canvas.box({x, 0, z}, {x + 0.07, 0.84, z + 0.07}, kDarkWood);
  }
  canvas.box({-0.9, 0.83, -0.04}, {0.9, kTableTop, 0.8}, kWood);
  for (int plank = 1; plank < 6; ++plank) {
    const double z = -0.04 + 0.14 * plank;
    canvas.box({-0.9, kTableTop, z}, {0.9, kTableTop, z + 0.004}, 0x8E5F32);
  }
  canvas.pot({kPizza.x, kTableTop, kPizza.z}, 0.225, 0.015, 0.225, 0x4A5058, 0x5C646E);
  canvas.pot(kSaucePot, 0.05, 0.07, 0.075, kWhite, kSauce);
  for (const Vec tomato : {Vec{-0.56, 0.94, 0.42}, Vec{-0.47, 0.94, 0.5}}) {
    canvas.ball(tomato, 0.04, 0xE2503A, 0.25);
    canvas.ball(tomato + kUp * 0.036, 0.011, kLeaf);
  }
}

void draw_topping(Canvas& canvas, int index, Vec place) {
  if (index < 6) {
    canvas.pot(place, 0.031, 0.006, 0.03, 0xEEDDB4, kCheese);
    return;
  }
  const Vec along = around(0.37 * index, 0.034), across = around(0.37 * index + 0.25, 0.018);
  const Vec centre = place + kUp * 0.008;
  canvas.solid({centre - along * 0.8, centre - along * 0.4 + across, centre + along * 0.3 + across * 0.8,
                centre + along, centre + along * 0.3 - across * 0.8, centre - along * 0.4 - across},
               kLeaf, 0.2);
  canvas.limb(centre - along, 0.0015, centre + along * 0.7, 0.0008, 0x8CC878);
}

void draw_pizza(Canvas& canvas, double t) {
  const double rolled = ease(t, kRolling.begin, kRolling.end);
  const double radius = 0.085 + 0.09 * rolled;
  canvas.pot(kPizza - kUp * 0.005, radius, 0.04 - 0.033 * rolled, radius * 0.96, 0xEED29C, 0xF7E4B8);
  constexpr int kStrokes = 60;
  const double spread = ease(t, kSpreading.begin, kSpreading.end);
  for (int i = 0; i < spread * kStrokes; ++i) {
    canvas.disc(sauce_place(1.0 * i / kStrokes), 0.032, i % 2 == 0 ? kSauce : 0xD64B30);
  }
  for (int i = 0; i < kToppings && topping_time(i) <= t; ++i) draw_topping(canvas, i, topping_place(i));
}

void draw_bowl(Canvas& canvas, Vec base) {
  canvas.pot(base, 0.05, 0.07, 0.095, 0x5B86C0, 0x486EA4);
  if (canvas.eye().y < base.y + 0.07) return;
  for (int i = 0; i < 5; ++i) draw_topping(canvas, 2 * i, base + kUp * 0.07 + around(i / 5.0, 0.045));
}

void draw_tools(Canvas& canvas, const Pose& pose, double t) {
  const double held = ease(t, kRolling.begin - 0.4, kRolling.begin) - ease(t, kRolling.end, kRolling.end + 0.4);
  const Vec resting{0.1, 0.925, 0.56};
  const Vec pin = resting + ((pose.hands[0] + pose.hands[1]) * 0.5 + Vec{0, -0.02, 0.05} - resting) * held;
  canvas.limb(pin - Vec{0.22, 0, 0}, 0.012, pin + Vec{0.22, 0, 0}, 0.012, kDarkWood);
  canvas.limb(pin - Vec{0.12, 0, 0}, 0.026, pin + Vec{0.12, 0, 0}, 0.026, 0xE4BC84, 0.25);
  if (!kSpreading.contains(t)) return;
  const Vec tip = sauce_place(ease(t, kSpreading.begin, kSpreading.end)) + kUp * 0.01;
  canvas.limb(tip, 0.005, pose.hands[0], 0.007, 0xC4CAD0);
  canvas.ball(tip, 0.021, 0xDCE2E8, 0.3);
}

void draw_head(Canvas& canvas, const Pose& pose, double mouth) {
  const Vec head = pose.at({0.008 * pose.sway, 1.6, 0.02});
  const auto on_head = [&](Vec offset) { return head + pose.at(offset) - pose.feet; };
  const bool faces_camera = dot(pose.facing, unit(canvas.eye() - head)) > -0.1;
  canvas.limb(pose.at({0, 1.42, 0}), 0.045, head, 0.045, kSkinShadow);
  canvas.ball(on_head({0, 0.14, -0.06}), 0.06, kHair);
  canvas.ball(on_head({0, 0.02, -0.02}), 0.128, kHair);
  if (!faces_camera) return;
  canvas.ball(on_head({0, -0.015, 0.02}), 0.106, kSkin, 0.06);
  canvas.limb(on_head({-0.06, 0.075, 0.05}), 0.03, on_head({0.05, 0.09, 0.05}), 0.035, kHair);
  for (const double side : {-1.0, 1.0}) {
    canvas.ball(on_head({0.058 * side, -0.035, 0.075}), 0.016, 0xEC9C86, 0);
    canvas.ball(on_head({0.038 * side, 0.005, 0.09}), 0.011, 0x2C2020);
  }
  canvas.ball(on_head({0, -0.02, 0.115}), 0.012, kSkinShadow);
  canvas.solid({on_head({-0.032, -0.05, 0.09}), on_head({0.032, -0.05, 0.09}),
                on_head({-0.015, -0.062 - 0.02 * mouth, 0.09}), on_head({0.015, -0.062 - 0.02 * mouth, 0.09})},
               0x9C3A38);
}

void draw_body(Canvas& canvas, const Pose& pose) {
  for (const double side : {-1.0, 1.0}) {
    const Vec ankle = pose.at({0.09 * side, 0.07, -0.22 * side * pose.stride});
    canvas.limb(pose.at({0.08 * side, 0.88, 0}), 0.085, ankle, 0.055, 0x3C4A68);
    canvas.limb(ankle - kUp * 0.03, 0.05, ankle + pose.facing * 0.12 - kUp * 0.04, 0.04, kHair);
  }
  canvas.limb(pose.at({-0.15, 1.37, 0}), 0.075, pose.at({0.15, 1.37, 0}), 0.075, kShirt, 0);
  canvas.limb(pose.at({0, 1.28, 0}), 0.175, pose.at({0, 0.97, 0}), 0.165, kShirt);
  if (dot(pose.facing, unit(canvas.eye() - pose.feet)) < 0.1) return;
  canvas.solid({pose.at({-0.09, 1.33, 0.1}), pose.at({0.09, 1.33, 0.1}), pose.at({-0.17, 0.7, 0.12}),
                pose.at({0.17, 0.7, 0.12}), pose.at({-0.15, 1, 0.12}), pose.at({0.15, 1, 0.12})},
               kApron, 0.1);
  for (const double side : {-1.0, 1.0}) {
    canvas.limb(pose.at({0.08 * side, 1.33, 0.1}), 0.01, pose.at({0.06 * side, 1.44, 0.04}), 0.01, kApron);
  }
}

/// `side` is -1 for the right arm and 1 for the left.
void draw_arm(Canvas& canvas, const Pose& pose, double side, bool from_head) {
  const Vec palm = pose.hands[side < 0 ? 0 : 1];
  const Vec shoulder = pose.at({0.19 * side, 1.37, 0});
  const Vec elbow = (shoulder + palm) * 0.5 + pose.at({0.07 * side, -0.11, -0.07}) - pose.feet;
  const Vec along = unit(palm - elbow);
  const double waving = side < 0 ? pose.waving : 0;
  const Vec across = unit(cross(along, kUp * (1 - waving) + pose.facing * waving)) * side;
  const Vec wrist = palm - along * 0.045;
  canvas.limb(elbow, 0.043, wrist, 0.026, kSkin, 0.08);
  canvas.limb(from_head ? elbow - along * 0.15 : shoulder, 0.06, elbow, 0.05, kShirt);
  const auto finger = [&](Vec root, Vec tip, double radius) {
    canvas.limb(root, radius + 0.0015, tip, radius, kSkinShadow, 0);
    canvas.limb(root, radius, tip, radius - 0.0015, kSkin, 0);
    if (from_head) canvas.ball(tip, radius / 2, 0xF6D4C0, 0);
  };
  for (const double spread : {-1.5, -0.5, 0.5, 1.5}) {
    const double length = 0.1 - 0.007 * (spread - 0.4) * (spread - 0.4);
    finger(palm + along * 0.02 + across * (0.017 * spread), palm + along * length + across * (0.023 * spread), 0.0095);
  }
  finger(wrist + across * 0.015, palm + along * 0.025 + across * 0.066, 0.011);
  canvas.limb(wrist, 0.027, palm + along * 0.005, 0.038, kSkin, 0.04);
}

}  // namespace

void draw_room(Canvas& canvas) {
  draw_shell(canvas);
  draw_window(canvas);
  draw_counter(canvas);
}

void draw_action(Canvas& canvas, double t, double mouth, bool from_head) {
  const Pose pose = pose_at(t);
  // The arms are painted last while they reach over the table, and with the body while they are behind it.
  const bool arms_in_front = from_head || pose.walking < 0.5;
  const auto draw_arms = [&] {
    for (const double side : {-1.0, 1.0}) draw_arm(canvas, pose, side, from_head);
  };
  const bool bowl_behind = pose.bowl.z < pose.feet.z;
  if (bowl_behind) draw_bowl(canvas, pose.bowl);
  if (!from_head) {
    draw_body(canvas, pose);
    draw_head(canvas, pose, mouth);
  }
  if (!arms_in_front) draw_arms();
  draw_table(canvas);
  draw_pizza(canvas, t);
  if (!bowl_behind) draw_bowl(canvas, pose.bowl);
  draw_tools(canvas, pose, t);
  if (arms_in_front) draw_arms();
}

}  // namespace sav::demo
