#include "encoders/patch_grid.h"

#include <algorithm>
#include <cmath>

namespace sav {

ImageSize fit_to_patches(ImageSize picture, int patches, int patch_pixels) {
  const auto [shorter, longer] = std::minmax(picture.width, picture.height);
  const int across = std::max(1, static_cast<int>(std::lround(std::sqrt(1.0 * patches * shorter / longer))));
  const int short_side = std::min(across, patches / across) * patch_pixels;
  const int long_side = std::max(across, patches / across) * patch_pixels;
  return picture.width >= picture.height ? ImageSize{long_side, short_side} : ImageSize{short_side, long_side};
}

}  // namespace sav
