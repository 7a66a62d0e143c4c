#pragma once

#include <optional>
#include <vector>

#include "ingest/ingest_cache.h"
#include "ingest/recording.h"

namespace sav {

/// Listens to every stream and channel, and fills in each recording's `tracks`. Two channels that are a stereo picture
/// of one sound are one track; otherwise each channel is. `channel` is Sources::audio_channel, which fills in `chosen`.
void survey_sound(std::vector<Device>& devices, std::optional<int> channel, const IngestCache& cache);

}  // namespace sav
