#pragma once

#include "corpus/video_record.h"
#include "media/shot_survey.h"
#include "models/heads.h"
#include "pipeline/config.h"

namespace sav {

/// The config's "shots" group at work: says where to cut, and labels what lies between.
class ShotLabeller {
 public:
  ShotLabeller(const Config& config, ViewClassifier classifier);

  [[nodiscard]] const CutOptions& cut_options() const { return cuts_; }
  /// Tells classifiers apart by what they compute.
  [[nodiscard]] std::string classifier_hash() const;

  /// Fills the shots and clips of `record`. `rate` is that of sampling.
  void label(const SurveyedShots& shots, const FrameFeatures& frames, FrameRate rate, VideoRecord& record) const;

 private:
  [[nodiscard]] std::vector<TimeSpan> clips_of(TimeSpan shot) const;

  CutOptions cuts_;
  Time clip_length_;
  double card_flatness_;
  ViewClassifier classifier_;
};

}  // namespace sav
