#pragma once

namespace sav {

/// A rectangle of a picture, as shares of its width and height from its top left.
struct Crop {
  double x = 0, y = 0, width = 1, height = 1;

  bool operator==(const Crop&) const = default;
};

}  // namespace sav
