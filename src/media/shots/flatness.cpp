#include "media/shots/flatness.h"

#include <array>
#include <cstdlib>

namespace sav {
namespace {

/// How far compression moves a plain colour, in levels out of 255.
constexpr int kNoise = 6;

int median_level(const Image& image, size_t channel) {
  std::array<size_t, 256> counts{};
  for (size_t i = channel; i < image.rgb.size(); i += 3) ++counts[image.rgb[i]];
  int level = 0;
  for (size_t below = counts[0]; 2 * below < image.rgb.size() / 3; below += counts[level]) ++level;
  return level;
}

}  // namespace

float flatness(const Image& image) {
  // A colour that fills over half of the picture is its median.
  const std::array<int, 3> background{median_level(image, 0), median_level(image, 1), median_level(image, 2)};
  int plain = 0;
  for (size_t i = 0; i < image.rgb.size(); i += 3) {
    const auto near = [&](size_t channel) { return std::abs(image.rgb[i + channel] - background[channel]) <= kNoise; };
    if (near(0) && near(1) && near(2)) ++plain;
  }
  return static_cast<float>(plain) / static_cast<float>(image.size.width * image.size.height);
}

}  // namespace sav
