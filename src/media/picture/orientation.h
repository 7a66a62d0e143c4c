#pragma once

#include <string>

#include "core/image.h"
#include "media/libav.h"
#include "sav/crop.h"

namespace sav {

/// One of the eight ways in which a picture is turned or mirrored for display. The steps apply in this order.
struct Orientation {
  bool transpose = false;
  bool mirror_x = false;
  bool mirror_y = false;

  /// Takes a stored size to the upright one, and back.
  [[nodiscard]] ImageSize apply(ImageSize size) const { return transpose ? ImageSize{size.height, size.width} : size; }
  /// The clockwise turn in degrees, of a picture that may be mirrored left to right afterwards.
  [[nodiscard]] int rotation() const {
    if (transpose) return mirror_y ? 270 : 90;
    return mirror_y ? 180 : 0;
  }
  /// This, followed by a clockwise turn of 0, 90, 180 or 270 degrees.
  [[nodiscard]] Orientation turned(int degrees) const {
    return degrees == 0 ? *this : Orientation{!transpose, !mirror_y, mirror_x}.turned(degrees - 90);
  }

  /// Where a part of the upright picture lies in the stored one.
  [[nodiscard]] Crop stored_part(Crop crop) const {
    if (mirror_x) crop.x = 1 - crop.x - crop.width;
    if (mirror_y) crop.y = 1 - crop.y - crop.height;
    return transpose ? Crop{crop.y, crop.x, crop.height, crop.width} : crop;
  }

  /// Filters that make a stored picture upright; empty if it is.
  [[nodiscard]] std::string filters() const;
};

/// From the frame's display matrix, to the nearest quarter turn.
Orientation orientation_of(const AVFrame& frame);

/// A stored pixel's width over its height.
double pixel_aspect(const AVFrame& frame);

/// Upright, with the stored width stretched to make the pixels square.
ImageSize display_size(const AVFrame& frame);

}  // namespace sav
