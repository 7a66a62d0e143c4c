#pragma once

#include <deque>
#include <string>
#include <utility>

#include "core/image.h"
#include "media/filter_graph.h"
#include "media/picture/framing.h"

namespace sav {

/// Turns decoded frames of any size, layout and colour encoding into upright standard-dynamic-range pictures.
/// It scales first, so turning and tone mapping work on no more pixels than the result has.
class PictureConverter {
 public:
  PictureConverter();

  /// The whole picture, stretched to `size`.
  Image to_image(const AVFrame& frame, ImageSize size);

  /// The picture or its crop, with black bars to fill `size` (which must be even), as limited-range BT.709 yuv420p.
  FramePtr to_video(const AVFrame& frame, ImageSize size, const Framing& framing = {});

 private:
  /// Scales and tone-maps, but does not turn the picture upright. `format` is RGB24 or YUV420P.
  FramePtr convert(const AVFrame& frame, ImageSize size, AVPixelFormat format);
  /// Passes `picture` on as it is if `filters` is empty.
  FramePtr filter(FramePtr picture, const std::string& filters);

  // One for each step, because a scaler rebuilds its filters whenever its job changes.
  ScalerPtr scaler_;
  ScalerPtr tone_mapped_scaler_;
  std::deque<std::pair<std::string, FilterGraph>> graphs_;  ///< An edit comes back to the same few cameras.
};

/// Allocates a picture, tagged as full range if it is RGB and as limited-range BT.709 otherwise.
FramePtr make_picture(ImageSize size, AVPixelFormat format);

/// The same pixels, tagged so that a scaler converts range and matrix and leaves primaries and transfer alone.
FramePtr for_scaler(const AVFrame& frame);

/// A copy of `image` that a PictureConverter accepts.
FramePtr to_frame(const Image& image);

}  // namespace sav
