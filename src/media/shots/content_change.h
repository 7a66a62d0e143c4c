#pragma once

#include <opencv2/core/mat.hpp>

#include "media/libav.h"

namespace sav {

/// The score of PySceneDetect's ContentDetector, with colour weights 1 and edge weight 0.
class ContentChange {
 public:
  /// `exact` equals PySceneDetect. Without it the score is estimated from 128 x 72 points, at a fraction of the cost.
  explicit ContentChange(bool exact) : exact_(exact) {}

  /// The mean absolute difference in hue, saturation and value from the frame before, 0 to 255. The first scores 0.
  double score(const AVFrame& frame);
  /// The frame that was scored last, as the BGRA picture that its score came from.
  [[nodiscard]] const cv::Mat& reduced() const { return reduced_; }

 private:
  bool exact_;
  ScalerPtr scaler_;
  FramePtr bgra_;  ///< Any later size of frame is scaled to this too.
  cv::Mat reduced_, hsv_, previous_hsv_;
};

}  // namespace sav
