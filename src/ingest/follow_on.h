#pragma once

#include <optional>

#include "ingest/sound_links.h"
#include "ingest/take_set.h"

namespace sav {

/// When `later` starts on the clock of `earlier`, by their timecodes or broadcast-WAV times. Nothing if they have none,
/// or if those say that it began long before the other ended.
std::optional<Time> start_by_timecode(const DeviceRecording& earlier, const DeviceRecording& later);

/// Joins takes where one device's recording goes on from the one before, as when a camera splits its files by size. The
/// evidence is sound that is repeated across the split, timecode that follows on, or else the order of the files, and
/// it counts only if the other devices' sound agrees. Every recording must have a place.
void join_following(TakeSet& takes, const SoundLinks& links);

}  // namespace sav
