#pragma once

#include <optional>

#include "sav/media_info.h"

namespace sav {

/// If a fisheye lens leaves the corners of the video black: the radius of the picture within them, about the frame's
/// centre, as a share of half its diagonal. Looks at a few frames.
std::optional<double> find_image_circle(const MediaInfo& media);

}  // namespace sav
