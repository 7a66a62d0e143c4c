#pragma once

#include <optional>
#include <vector>

#include "core/cache.h"
#include "ingest/recording.h"

namespace sav {

/// Measures every stream and channel, and fills in each recording's `tracks`. Two channels that are a stereo picture
/// of one sound are one track; otherwise each channel is. `channel` is Sources::audio_channel, which fills in
/// `requested_tracks`.
void survey_sound(std::vector<Device>& devices, std::optional<int> channel, const Cache& cache);

}  // namespace sav
