#pragma once

#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "director/scorer.h"

namespace sav {

/// What the director chooses among: a camera, or a crop of one.
struct Angle {
  enum class Subject { kWhole, kFace, kHands };

  int camera = 0;
  Subject subject = Subject::kWhole;
};

/// Extends a scorer of cameras to their crops, and to what the user has decided. Queries name angles.
class AngleScorer : public Scorer {
 public:
  /// What a crop adds to its camera's score; nothing if it has no subject then.
  using RateCrop = std::function<std::optional<double>(Angle angle, Time time)>;
  /// Whether showing the angle then would undo what the user has decided.
  using IsOverruled = std::function<bool(Angle angle, Time time)>;

  /// The first two must outlive this.
  AngleScorer(Scorer& cameras, std::span<const Angle> angles, RateCrop rate_crop, IsOverruled is_overruled)
      : cameras_(cameras), angles_(angles), rate_crop_(std::move(rate_crop)), is_overruled_(std::move(is_overruled)) {}

  [[nodiscard]] Time memory() const override { return cameras_.memory(); }
  std::vector<std::vector<CameraScore>> score(std::span<const Query> queries) override;

 private:
  [[nodiscard]] CameraScore score_angle(CameraScore score, Angle angle, Time time) const;

  Scorer& cameras_;
  std::span<const Angle> angles_;
  RateCrop rate_crop_;
  IsOverruled is_overruled_;
};

}  // namespace sav
