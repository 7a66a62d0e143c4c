#pragma once

#include <cstdint>
#include <numeric>
#include <string>

#include <fmt/format.h>

#include "sav/time.h"

namespace sav {

/// An exact time in FCPXML. It is not reduced, so that frames and samples stay recognisable.
struct RationalTime {
  int64_t num = 0, den = 1;

  static RationalTime of(int64_t count, FrameRate rate) { return {count * rate.den, rate.num}; }

  RationalTime operator+(RationalTime other) const {
    const int64_t common = std::lcm(den, other.den);
    return {num * (common / den) + other.num * (common / other.den), common};
  }
  bool operator<(RationalTime other) const { return (*this + RationalTime{-other.num, other.den}).num < 0; }

  [[nodiscard]] std::string text() const {
    return num % den == 0 ? fmt::format("{}s", num / den) : fmt::format("{}/{}s", num, den);
  }
};

}  // namespace sav
