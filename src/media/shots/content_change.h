#pragma once

#include <cstdint>
#include <vector>

#include "media/libav.h"

namespace sav {

/// The score of PySceneDetect's ContentDetector, with colour weights 1 and edge weight 0.
class ContentChange {
 public:
  /// The mean absolute difference in hue, saturation and value from the frame before, 0 to 255. The first scores 0.
  double score(const AVFrame& frame);

 private:
  ScalerPtr scaler_;
  FramePtr bgra_;                      ///< At the size of the first frame, to which any later size is scaled.
  std::vector<uint8_t> previous_hsv_;  ///< [height, width, 3] of the reduced picture.
};

}  // namespace sav
