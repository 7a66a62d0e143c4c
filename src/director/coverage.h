#pragma once

#include <cstdint>
#include <vector>

#include "core/intervals.h"
#include "sav/shoot.h"

namespace sav {

/// When each camera rolls, in whole frames.
struct Coverage {
  /// Throws an Error if no camera rolls within `ranges`, of which there must be one.
  Coverage(const Shoot& whole_shoot, FrameRate frame_rate, const FrameSet& ranges);

  [[nodiscard]] int camera_count() const { return static_cast<int>(rolling.size()); }
  [[nodiscard]] std::vector<int> rolling_at(int64_t frame) const;

  const Shoot& shoot;
  FrameRate rate;
  std::vector<FrameSet> rolling;  ///< By camera, over the whole shoot.
  FrameSet covered;               ///< When any camera rolls, over the whole shoot.
  FrameSet stretches;             ///< The part of `covered` within the ranges. The edit is these, end to end.
};

}  // namespace sav
