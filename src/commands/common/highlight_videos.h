#pragma once

#include <functional>

#include "datasets/highlight_sets.h"
#include "sav/media_info.h"

namespace sav {

/// A listed video that is on disk.
struct HighlightFile {
  const HighlightVideo* listed = nullptr;
  MediaInfo media;
};

/// Those of the `wanted` videos that are on disk and can be used. It warns of the others. `set` must outlive them.
std::vector<HighlightFile> open_videos(const HighlightSet& set,
                                       const std::function<bool(const HighlightVideo&)>& wanted);

}  // namespace sav
