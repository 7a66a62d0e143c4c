#pragma once

#include <algorithm>
#include <cmath>
#include <initializer_list>
#include <numbers>
#include <utility>

namespace sav::demo {

inline constexpr double kTurn = 2 * std::numbers::pi;

/// Metres: x to the right of the wide camera, y up, z towards it.
struct Vec {
  double x = 0, y = 0, z = 0;
};

constexpr Vec operator+(Vec a, Vec b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
constexpr Vec operator-(Vec a, Vec b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
constexpr Vec operator*(Vec a, double k) { return {a.x * k, a.y * k, a.z * k}; }
constexpr double dot(Vec a, Vec b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
constexpr Vec cross(Vec a, Vec b) { return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x}; }
inline Vec unit(Vec a) { return a * (1 / std::sqrt(dot(a, a))); }

/// A level offset, with `turns` of 0 along x.
inline Vec around(double turns, double radius) {
  return {radius * std::cos(kTurn * turns), 0, radius * std::sin(kTurn * turns)};
}

/// Rises smoothly from 0 at `begin` to 1 at `end`.
constexpr double ease(double t, double begin, double end) {
  const double share = std::clamp((t - begin) / (end - begin), 0.0, 1.0);
  return share * share * (3 - 2 * share);
}

/// The value at `t` of something that glides through `keys`, which are (time, value) in order of time.
template <class T>
T glide(double t, std::initializer_list<std::pair<double, T>> keys) {
  T value = keys.begin()->second;
  for (auto key = keys.begin() + 1; key != keys.end(); ++key) {
    value = value + (key->second - value) * ease(t, (key - 1)->first, key->first);
  }
  return value;
}

}  // namespace sav::demo
