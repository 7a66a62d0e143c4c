#pragma once

#include <functional>
#include <vector>

#include "core/cache.h"
#include "ingest/footage.h"
#include "sav/sources.h"

namespace sav {

/// Is told the cameras' files before the slow work begins.
using VideosFound = std::function<void(const std::vector<MediaInfo>&)>;

/// Finds, names and syncs the files, and chooses their sound. It logs what it found before any slow work. A file or
/// folder named twice is one camera, so that `--close-up head.mp4 *.mp4` works.
Footage ingest(const Sources& sources, const Cache& cache, const VideosFound& on_found = {});

}  // namespace sav
