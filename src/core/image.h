#pragma once

#include <cstdint>
#include <cstdlib>
#include <functional>
#include <numeric>
#include <vector>

namespace sav {

struct ImageSize {
  int width = 0, height = 0;
  bool operator==(const ImageSize&) const = default;
};

/// An upright, full-range, standard-dynamic-range picture.
struct Image {
  ImageSize size;
  std::vector<uint8_t> rgb;  ///< [height, width, 3], without padding.
};

/// From 0 to 255, for two images of one size.
inline double mean_absolute_difference(const Image& one, const Image& other) {
  const auto distance = [](int a, int b) { return std::abs(a - b); };
  return std::inner_product(one.rgb.begin(), one.rgb.end(), other.rgb.begin(), 0.0, std::plus(), distance) /
         static_cast<double>(one.rgb.size());
}

}  // namespace sav
