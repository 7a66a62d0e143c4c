#pragma once

#include <cstdint>
#include <vector>

#include "core/intervals.h"
#include "sav/shoot.h"
#include "timeline/retiming.h"

namespace sav {

/// When each camera rolls, in whole frames.
struct Coverage {
  /// Throws an Error if no camera rolls within `ranges`, of which there must be one.
  Coverage(const Shoot& whole_shoot, FrameRate frame_rate, const FrameSet& ranges, std::vector<Retiming> speeds = {});

  [[nodiscard]] int camera_count() const { return static_cast<int>(rolling.size()); }
  [[nodiscard]] std::vector<int> rolling_at(int64_t frame) const;
  [[nodiscard]] double speed_at(int64_t frame) const;

  const Shoot& shoot;
  FrameRate rate;
  std::vector<FrameSet> rolling;  ///< By camera, over the whole shoot.
  FrameSet covered;               ///< When any camera rolls, over the whole shoot.
  FrameSet stretches;  ///< The part of `covered` within the ranges, split where the speed changes. The edit is these,
                       ///< end to end.
  std::vector<Retiming> retimings;  ///< In order and without overlap.
};

}  // namespace sav
