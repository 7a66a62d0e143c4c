#pragma once

// Resolves Sources::presenter and Sources::speakers.

#include <vector>

#include "ingest/footage.h"
#include "ingest/recording.h"
#include "sav/sources.h"

namespace sav {

/// `sources`, with the sound of each speaker among its microphones.
Sources with_speakers_heard(Sources sources);

/// Refuses a presenter or a speaker that names no camera, file or channel of `devices`.
void check_cast(const std::vector<Device>& devices, const Sources& sources);

/// The presenter, the speakers and their turns. `devices` are synced, and their clock is `shift` behind the footage's.
Cast find_cast(const std::vector<Device>& devices, const Footage& footage, const Sources& sources, Time shift);

}  // namespace sav
