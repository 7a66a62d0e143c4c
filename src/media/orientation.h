#pragma once

#include <cstddef>
#include <cstdint>

#include "core/image.h"
#include "media/libav.h"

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
};

/// From the frame's display matrix, to the nearest quarter turn.
Orientation orientation_of(const AVFrame& frame);

/// Upright, with the stored width stretched to make the pixels square.
ImageSize display_size(const AVFrame& frame);

/// Rows of pixels, `stride` bytes apart.
template <class Byte>
struct Plane {
  Byte* data = nullptr;
  ptrdiff_t stride = 0;
};

/// Fills `upright`, which is `size` pixels of `pixel_bytes` each, from `stored`.
void copy_upright(Plane<const uint8_t> stored, Orientation orientation, Plane<uint8_t> upright, ImageSize size,
                  int pixel_bytes);

}  // namespace sav
