#pragma once

#include <cstdint>
#include <vector>

#include "media/libav.h"

namespace sav {

/// PySceneDetect's content score, with colour weights 1 and edge weight 0. It rounds as OpenCV does at each step,
/// since a score near the threshold decides a cut.
class ContentChange {
 public:
  /// The mean absolute difference in hue, saturation and value from the frame before, 0 to 255. The first scores 0.
  double score(const AVFrame& frame);

 private:
  /// Where one output pixel reads along an axis.
  struct Tap {
    int first = 0, second = 0;
    int weight = 0;  ///< Of `second`, out of 2048.
  };

  static std::vector<Tap> bilinear_taps(int from, int to);
  void prepare(const AVFrame& first);
  void shrink_to_hsv();

  ScalerPtr scaler_;
  FramePtr rgb_;  ///< The size of the first frame, to which any later size is scaled.
  std::vector<Tap> columns_, rows_;
  std::vector<uint8_t> hsv_, previous_;  ///< [rows, columns, 3]
};

}  // namespace sav
