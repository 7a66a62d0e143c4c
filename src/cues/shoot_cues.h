#pragma once

#include <vector>

#include "features/analyzed_shoot.h"

namespace sav {

/// Every camera's cues on the shoot's clock.
class ShootCues {
 public:
  /// `analyzed` has cues, and must outlive this.
  explicit ShootCues(const AnalyzedShoot& analyzed);

  [[nodiscard]] const Shoot& shoot() const { return analyzed_.shoot; }
  [[nodiscard]] const CueWeights& weights() const { return analyzed_.weights; }
  [[nodiscard]] const Cast& cast() const { return analyzed_.cast; }
  [[nodiscard]] bool rolling(int camera, Time time) const;
  /// For a time outside the camera's footage, the cues at the edge of a clip.
  [[nodiscard]] const FrameCues& at(int camera, Time time) const;
  /// By camera.
  [[nodiscard]] const std::vector<UsualCues>& usual() const { return usual_; }

 private:
  [[nodiscard]] size_t clip_at(int camera, Time time) const;

  const AnalyzedShoot& analyzed_;
  std::vector<UsualCues> usual_;
};

}  // namespace sav
