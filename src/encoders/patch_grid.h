#pragma once

#include "core/image.h"

namespace sav {

/// The size at which a vision transformer sees a whole picture: the grid of at most `patches` square patches that
/// keeps the picture's shape best. The usual centre crop would drop half of a 16:9 frame, and the work is often there.
ImageSize fit_to_patches(ImageSize picture, int patches, int patch_pixels);

}  // namespace sav
