#pragma once

#include "media/shots/shot_detector.h"
#include "models/heads.h"
#include "models/stored_model.h"
#include "models/video_classifier.h"
#include "samples/video_record.h"

namespace sav {

struct ShotOptions {
  CutOptions cuts;
  Time clip_length{};        ///< A shot is labelled in clips of about this length.
  double card_flatness = 1;  ///< A flatter picture is a title card or black.
};

/// Labels the shots of an edited video as ego or exo.
class ShotLabeller {
 public:
  /// `model` has a video classifier or a view classifier. `video_pixels` is the size that the former was trained on.
  ShotLabeller(const ShotOptions& options, const StoredModel& model, int video_pixels, const Compute& compute);

  [[nodiscard]] const CutOptions& cut_options() const { return options_.cuts; }
  /// Tells classifiers apart by what they compute.
  [[nodiscard]] std::string classifier_hash() const;

  /// Fills the shots and clips of `record`. `frames` were sampled at `rate`. The video classifier decodes `media`
  /// again.
  void label(const MediaInfo& media, const DetectedShots& shots, const FrameFeatures& frames, FrameRate rate,
             VideoRecord& record) const;

 private:
  [[nodiscard]] std::vector<TimeSpan> clips_of(TimeSpan shot) const;
  [[nodiscard]] std::vector<float> classify_pixels(const MediaInfo& media, const std::vector<TimeSpan>& clips) const;

  ShotOptions options_;
  std::optional<ViewClassifier> linear_;  ///< One of these two is set.
  std::optional<VideoClassifier> video_;
  int video_pixels_;
};

}  // namespace sav
