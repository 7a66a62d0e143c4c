#pragma once

#include <vector>

#include "core/cache.h"
#include "ingest/recording.h"
#include "sav/sources.h"

namespace sav {

/// Measures every stream and channel, and fills in each recording's `tracks`. Two channels that are a stereo picture
/// of one sound are one track; otherwise each channel is. Sources::audio_channel fills in `requested_tracks`, and
/// Sources::speakers fills in `channels`.
void survey_sound(std::vector<Device>& devices, const Sources& sources, const Cache& cache);

}  // namespace sav
