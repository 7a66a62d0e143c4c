#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "sav/shoot.h"

namespace sav {

/// A clip on the edit's frame grid.
struct Placement {
  const Clip* clip;
  FrameSpan frames;  ///< On the shoot's clock.
  int64_t media_frames;
  double offset_frames;

  /// The file's frame nearest to a frame of the shoot, were the file endless.
  [[nodiscard]] int64_t nearest_source(int64_t frame) const;
  [[nodiscard]] int64_t source(int64_t frame) const {
    return std::clamp<int64_t>(nearest_source(frame), 0, media_frames - 1);
  }
  /// The frame at which playing on from `begin` would be out of step; at most `limit`.
  [[nodiscard]] int64_t in_step_until(int64_t begin, int64_t limit) const;
};

/// For clips in order and without overlap. Those that hold no whole frame are left out.
std::vector<Placement> place(const std::vector<const Clip*>& clips, FrameRate rate);
std::vector<Placement> place(const std::vector<Clip>& clips, FrameRate rate);

}  // namespace sav
