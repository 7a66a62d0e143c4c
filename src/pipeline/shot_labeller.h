#pragma once

#include "corpus/video_record.h"
#include "media/shot_survey.h"
#include "models/heads.h"
#include "models/stored_model.h"
#include "models/video_classifier.h"
#include "pipeline/config.h"

namespace sav {

/// The config's "shots" group at work: says where to cut, and labels what lies between.
class ShotLabeller {
 public:
  /// `model` has a video classifier or a view classifier.
  ShotLabeller(const Config& config, const StoredModel& model, const Compute& compute);

  [[nodiscard]] const CutOptions& cut_options() const { return cuts_; }
  /// Tells classifiers apart by what they compute.
  [[nodiscard]] std::string classifier_hash() const;

  /// Fills the shots and clips of `record`. `rate` is that of sampling. The video classifier decodes `media` again.
  void label(const MediaInfo& media, const SurveyedShots& shots, const FrameFeatures& frames, FrameRate rate,
             VideoRecord& record) const;

 private:
  [[nodiscard]] std::vector<TimeSpan> clips_of(TimeSpan shot) const;
  [[nodiscard]] std::vector<float> watch(const MediaInfo& media, const std::vector<TimeSpan>& clips) const;

  CutOptions cuts_;
  Time clip_length_;
  double card_flatness_;
  std::optional<ViewClassifier> linear_;  ///< One of these two is set.
  std::optional<VideoClassifier> video_;
  int video_pixels_ = 0;
};

}  // namespace sav
