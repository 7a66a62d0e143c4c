#pragma once

#include <vector>

#include "sav/shoot.h"

namespace sav {

/// What an edit of a shoot looks like, unless it is told otherwise.
struct EditFormat {
  const Camera* camera = nullptr;    ///< The one that it comes from.
  const VideoInfo* video = nullptr;  ///< Of that camera's longest file, which gives the size.
  FrameRate rate;
};

/// That of the first wide camera, or else the first, among those with the shape of most. A camera that is tiny or,
/// by `is_black`, shows nothing has no say. Slow motion gives way to a rate that editing programs have.
EditFormat usual_format(const Shoot& shoot, const std::vector<bool>& is_black = {});

}  // namespace sav
