#pragma once

#include <deque>
#include <vector>

#include <opencv2/core/mat.hpp>

#include "sav/time.h"

namespace sav {

/// Finds dissolves and fades: windows of up to 2 s whose middle frame is the mean of their first and last.
class BlendFinder {
 public:
  /// Takes every frame, as a BGRA picture of 128 x 72. Says whether a blend ends with it.
  bool add(const cv::Mat& picture, Time time);

  /// `cuts` with one more for each blend that holds none of them, in order: at a dissolve's middle, or where a fade is
  /// blank. None comes within `min_shot` of another, or of the first or last frame.
  [[nodiscard]] std::vector<Time> added_to(const std::vector<Time>& cuts, Time min_shot) const;

 private:
  struct Frame {
    Time time{};
    cv::Mat fine, pixels;  ///< BGRA, 64 x 36 and 32 x 18.
    cv::Mat colours;       ///< 16 x 9, less their mean, and scaled so that a squared norm is a mean square.
    double contrast = 0;   ///< That norm.
    double step = 0;       ///< The squared distance of the colours from those of the frame before.
  };
  struct Blend {
    Time middle{}, reach{}, cut{};
    double score = 0;
  };

  static Frame describe(const cv::Mat& picture, Time time);
  [[nodiscard]] double score(size_t first) const;
  [[nodiscard]] Time cut_within(size_t first) const;

  std::deque<Frame> recent_;
  std::vector<Blend> blends_;
};

}  // namespace sav
