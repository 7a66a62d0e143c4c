#pragma once

#include <vector>

#include "features/frame_cues.h"
#include "sav/shoot.h"

namespace sav {

/// Every camera's cues on the shoot's clock.
class ShootCues {
 public:
  /// The arguments are those of an AnalyzedShoot, which must outlive this.
  ShootCues(const Shoot& shoot, FrameRate rate, const std::vector<std::vector<ClipCues>>& cues);

  [[nodiscard]] const Shoot& shoot() const { return shoot_; }
  [[nodiscard]] bool rolling(int camera, Time time) const;
  /// For a time outside the camera's footage, the cues at the edge of a clip.
  [[nodiscard]] const FrameCues& at(int camera, Time time) const;
  /// The median of each cue, by camera.
  [[nodiscard]] const std::vector<FrameCues>& usual() const { return usual_; }

 private:
  [[nodiscard]] size_t clip_at(int camera, Time time) const;

  const Shoot& shoot_;
  FrameRate rate_;
  const std::vector<std::vector<ClipCues>>& cues_;
  std::vector<FrameCues> usual_;
};

/// 0 at `from`, 1 at `to`, linear between them and flat outside.
constexpr float ramp(float value, float from, float to) {
  const float share = (value - from) / (to - from);
  return share < 0 ? 0 : (share > 1 ? 1 : share);
}

}  // namespace sav
