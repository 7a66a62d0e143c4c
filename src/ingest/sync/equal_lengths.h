#pragma once

#include <string>
#include <vector>

#include "ingest/sync/match_graph.h"
#include "ingest/sync/take_set.h"

namespace sav {

/// Equal lengths mark the exports of a synced timeline. If the recordings among `needs_sync`, or else just the
/// cameras', are equally long and sound cannot place them all, makes them one take that starts together, and adds a
/// note that says so. Does nothing if their sound speaks against it, and refuses if their timecodes or pictures do.
[[nodiscard]] Refusal place_equal_lengths(TakeSet& takes, const std::vector<bool>& needs_sync, const MatchGraph& graph,
                                          const Cache& cache, std::vector<std::string>& notes);

}  // namespace sav
