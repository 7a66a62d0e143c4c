#pragma once

#include <optional>

#include "sav/crop.h"

namespace sav {

/// What a video shows of a picture.
struct Framing {
  int rotation = 0;          ///< Clockwise, after the picture is made upright.
  std::optional<Crop> crop;  ///< Of the rotated picture. It is stretched to the frame, so it should have that shape.
};

}  // namespace sav
