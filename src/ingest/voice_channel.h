#pragma once

#include <optional>
#include <vector>

#include "ingest/ingest_cache.h"
#include "ingest/recording.h"

namespace sav {

/// Sets the channel of the soundtrack's device as Sources::audio_channel says, and logs a choice of its own.
void choose_channel(std::vector<Device>& devices, std::optional<int> wanted, const IngestCache& cache);

}  // namespace sav
