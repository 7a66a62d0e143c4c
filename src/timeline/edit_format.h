#pragma once

#include <vector>

#include "sav/shoot.h"

namespace sav {

/// The default size and frame rate of an edit.
struct EditFormat {
  const Camera* camera = nullptr;    ///< The one that it comes from.
  const VideoInfo* video = nullptr;  ///< Of that camera's longest file, which gives the size.
  FrameRate rate;
};

/// The format of the first wide camera, or else the first camera, among those with the commonest aspect ratio. A camera
/// that is tiny or, by `is_black`, shows nothing is ignored. A slow-motion rate is replaced by one that editing
/// programs have.
EditFormat default_edit_format(const Shoot& shoot, const std::vector<bool>& is_black = {});

}  // namespace sav
