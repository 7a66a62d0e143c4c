// Crops that stand still, like a camera on a tripod, and hold their subject.
#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include "sav/crop.h"
#include "sav/time.h"

namespace sav {

inline constexpr Time kCropMoment = std::chrono::milliseconds(250);

/// What a crop should hold during one kCropMoment.
struct Subjects {
  std::optional<Crop> face, hands;
  double hands_share = 0.5;  ///< Of the viewer's interest, 0-1. The face has the rest.
};

/// The size of a crop, and the part of the picture in which it may lie.
struct CropRoom {
  double width = 1, height = 1;
  Crop area;
};

struct SteadyCrop {
  size_t first = 0;  ///< The moment from which it is used.
  Crop crop;
};

/// The best crops for `moments`, of which there is at least one. The crop moves only if the subject leaves it for some
/// time, and each lasts `least_moments` or more.
std::vector<SteadyCrop> steady_crops(std::span<const Subjects> moments, const CropRoom& room, size_t least_moments);

}  // namespace sav
