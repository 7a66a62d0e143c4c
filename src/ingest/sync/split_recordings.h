#pragma once

#include <optional>

#include "ingest/sync/match_graph.h"
#include "ingest/sync/take_set.h"

namespace sav {

/// When `later` starts on the clock of `earlier`, by their timecodes or broadcast-WAV times. Nothing if they have none,
/// or if those say that it began long before the other ended.
std::optional<Time> start_by_timecode(const Recording& earlier, const Recording& later);

/// Joins takes where one device's recording goes on from the one before, as when a camera splits its files by size. The
/// evidence is sound that is repeated across the split, timecode that follows on, or else the order of the files, and
/// it counts only if the other devices' sound agrees. Every recording must be placed.
void join_split_recordings(TakeSet& takes, const MatchGraph& graph);

/// Makes each synced recording that continues the one before begin exactly where that ends, less what it repeats.
/// Refuses if two of a camera's recordings were made at the same time.
[[nodiscard]] Refusal close_split_gaps(Device& device);

}  // namespace sav
