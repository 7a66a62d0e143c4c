// Where a camera's picture lies in the finished frame.
#pragma once

#include "core/image.h"
#include "sav/crop.h"
#include "sav/media_info.h"

namespace sav {

/// The size of the displayed picture after a further clockwise `rotation`.
inline ImageSize rotated_size(const VideoInfo& video, int rotation) {
  return rotation % 180 == 0 ? ImageSize{video.width, video.height} : ImageSize{video.height, video.width};
}

/// The largest middle part of `crop` that has the shape of `frame`: what is seen when the crop fills the frame.
inline Crop visible_part(Crop crop, ImageSize picture, ImageSize frame) {
  const double excess = crop.width * picture.width * frame.height / (crop.height * picture.height * frame.width);
  const double width = excess > 1 ? crop.width / excess : crop.width;
  const double height = excess > 1 ? crop.height : crop.height * excess;
  return {crop.x + (crop.width - width) / 2, crop.y + (crop.height - height) / 2, width, height};
}

}  // namespace sav
