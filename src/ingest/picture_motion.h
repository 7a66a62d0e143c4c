#pragma once

#include <optional>
#include <vector>

#include "ingest/ingest_cache.h"
#include "sav/media_info.h"

namespace sav {

/// How much a picture changes from each tenth of a second to the next, over at most its first minute.
std::vector<float> measure_motion(const MediaInfo& media, const IngestCache& cache);

/// How long after `other` the video `own` starts, if their motion leaves no doubt. Cameras that see different things,
/// or little that moves, give nothing.
std::optional<Time> offset_by_motion(const std::vector<float>& own, const std::vector<float>& other);

}  // namespace sav
