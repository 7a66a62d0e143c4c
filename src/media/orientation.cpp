#include "media/orientation.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>

namespace sav {
namespace {

/// Anamorphic lenses squeeze by 2. A header that claims far more is wrong.
constexpr double kMaxPixelAspect = 8;

}  // namespace

Orientation orientation_of(const AVFrame& frame) {
  std::array<int32_t, 9> matrix{};
  const AVFrameSideData* data = av_frame_get_side_data(&frame, AV_FRAME_DATA_DISPLAYMATRIX);
  if (data == nullptr || data->size < sizeof(matrix)) return {};
  std::memcpy(matrix.data(), data->data, sizeof(matrix));
  // The stored point (x, y) is displayed at (a x + c y, b x + d y).
  const int64_t a = matrix[0], b = matrix[1], c = matrix[3], d = matrix[4];
  if (std::abs(b) > std::abs(a)) return {.transpose = true, .mirror_x = c < 0, .mirror_y = b < 0};
  return {.transpose = false, .mirror_x = a < 0, .mirror_y = d < 0};
}

ImageSize display_size(const AVFrame& frame) {
  const double stated = av_q2d(frame.sample_aspect_ratio);
  const double aspect = stated >= 1 / kMaxPixelAspect && stated <= kMaxPixelAspect ? stated : 1;
  return orientation_of(frame).apply({std::max(1, static_cast<int>(std::lround(frame.width * aspect))), frame.height});
}

void copy_upright(Plane<const uint8_t> stored, Orientation orientation, Plane<uint8_t> upright, ImageSize size,
                  int pixel_bytes) {
  // How far to move in `stored` for a step right, and for a step down, in `upright`.
  ptrdiff_t right = orientation.transpose ? stored.stride : pixel_bytes;
  ptrdiff_t down = orientation.transpose ? pixel_bytes : stored.stride;
  const uint8_t* corner = stored.data;
  if (orientation.mirror_x) {
    corner += right * (size.width - 1);
    right = -right;
  }
  if (orientation.mirror_y) {
    corner += down * (size.height - 1);
    down = -down;
  }
  for (int y = 0; y < size.height; ++y) {
    const uint8_t* from = corner + y * down;
    uint8_t* to = upright.data + y * upright.stride;
    if (right == pixel_bytes) {
      std::copy_n(from, size.width * pixel_bytes, to);
      continue;
    }
    for (int byte = 0; byte < pixel_bytes; ++byte) {
      for (int x = 0; x < size.width; ++x) to[x * pixel_bytes + byte] = from[x * right + byte];
    }
  }
}

}  // namespace sav
