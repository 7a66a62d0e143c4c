#pragma once

#include <cstdint>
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

}  // namespace sav
