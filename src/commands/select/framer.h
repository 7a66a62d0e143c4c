#pragma once

#include <optional>
#include <vector>

#include "cues/speech_cues.h"
#include "cues/subject_cues.h"
#include "sav/select.h"
#include "scoring/angle_scorer.h"
#include "timeline/edit_format.h"

namespace sav {

/// Gives the edit the size and the rotations that are asked for. Crops that no longer suit them are taken off. An
/// edit that has the size of the camera of `format` turns with it.
void apply_framing_options(const FramingOptions& options, const EditFormat& format, Edit& edit);

/// Decides which part of each camera's picture is seen: the punch-ins, and the crops that fill the frame.
class Framer {
 public:
  /// Shows every camera as it is. `analyzed` must outlive this.
  explicit Framer(const AnalyzedShoot& analyzed);
  /// `analyzed` has the edit's shoot.
  Framer(const AnalyzedShoot& analyzed, std::vector<SentenceCues> sentences, const Edit& edit,
         const FramingOptions& options);

  /// The whole cameras in their order, and then the punch-ins.
  [[nodiscard]] const std::vector<Angle>& angles() const { return angles_; }

  /// As AngleScorer::RateCrop.
  [[nodiscard]] std::optional<double> rate_crop(Angle angle, Time time) const;

  /// Whether the shot's crop is closer than it takes to fill the frame.
  [[nodiscard]] bool is_punched_in(const Shot& shot) const;

  /// The shot with its crop, if it needs one and has none. It is split where its subject leaves the crop, into shots of
  /// at least `min_shot`.
  [[nodiscard]] std::vector<Shot> frame(const Shot& shot, Angle::Subject subject, Time min_shot) const;

 private:
  /// What a camera's resolution and lens allow.
  struct Limits {
    std::optional<CropRoom> whole;  ///< Absent if the picture is shown as it is.
    std::optional<CropRoom> punched;
  };

  [[nodiscard]] Subjects subjects(Angle angle, Time time) const;

  ShootCues cues_;
  std::vector<SentenceCues> sentences_;
  FrameRate rate_;
  std::vector<Limits> limits_;  ///< By camera.
  std::vector<Angle> angles_;
};

}  // namespace sav
