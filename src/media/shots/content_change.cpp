#include "media/shots/content_change.h"

#include <algorithm>

#include <opencv2/imgproc.hpp>

#include "media/picture/picture_converter.h"

namespace sav {

double ContentChange::score(const AVFrame& frame) {
  // PySceneDetect's size. OpenCV works on a picture this small in the caller's thread, and starts none of its own.
  constexpr double kLongSide = 256;
  if (!scaler_) {
    scaler_.reset(allocated(sws_alloc_context()));
    // Without accurate rounding, which PySceneDetect's video reader also leaves out.
    scaler_->flags = exact_ ? SWS_BICUBIC : SWS_POINT;
    scaler_->threads = 1;
    bgra_ = make_picture(exact_ ? ImageSize{frame.width, frame.height} : ImageSize{128, 72}, AV_PIX_FMT_BGRA);
  }
  check(sws_scale_frame(scaler_.get(), bgra_.get(), for_scaler(frame).get()), "convert a picture");

  const cv::Mat full(bgra_->height, bgra_->width, CV_8UC4, bgra_->data[0], bgra_->linesize[0]);
  const double factor = std::max(1.0, std::max(full.cols, full.rows) / kLongSide);
  cv::resize(full, reduced_, {std::max(1, cvRound(full.cols / factor)), std::max(1, cvRound(full.rows / factor))});
  cv::swap(hsv_, previous_hsv_);
  cv::cvtColor(reduced_, hsv_, cv::COLOR_BGR2HSV);
  return previous_hsv_.empty() ? 0 : cv::norm(hsv_, previous_hsv_, cv::NORM_L1) / (3.0 * hsv_.total());
}

}  // namespace sav
