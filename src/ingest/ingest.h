#pragma once

#include "core/cache.h"
#include "ingest/footage.h"
#include "ingest/grouping.h"
#include "sav/sources.h"

namespace sav {

/// Finds, names and syncs the files, and chooses their sound. It logs what it found before any slow work. A file or
/// folder named twice is one camera, so that `--close-up head.mp4 *.mp4` works.
Footage ingest(const Sources& sources, const Cache& cache, const DevicesFound& on_found = {});

}  // namespace sav
