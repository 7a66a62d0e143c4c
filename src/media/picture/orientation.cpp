#include "media/picture/orientation.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>

namespace sav {
namespace {

/// Anamorphic lenses squeeze by 2. A header that claims far more is wrong.
constexpr double kMaxPixelAspect = 8;

}  // namespace

std::string Orientation::filters() const {
  if (transpose && mirror_x) return mirror_y ? "transpose=clock_flip" : "transpose=clock";
  if (transpose) return mirror_y ? "transpose=cclock" : "transpose=cclock_flip";
  if (mirror_x) return mirror_y ? "hflip,vflip" : "hflip";
  return mirror_y ? "vflip" : "";
}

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

double pixel_aspect(const AVFrame& frame) {
  const double stated = av_q2d(frame.sample_aspect_ratio);
  return stated >= 1 / kMaxPixelAspect && stated <= kMaxPixelAspect ? stated : 1;
}

ImageSize display_size(const AVFrame& frame) {
  const auto width = static_cast<int>(std::lround(frame.width * pixel_aspect(frame)));
  return orientation_of(frame).apply({std::max(1, width), frame.height});
}

}  // namespace sav
