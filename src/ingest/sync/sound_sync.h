#pragma once

// Builds takes from the matches between recordings, along a maximum spanning tree of the match graph.

#include <string>
#include <vector>

#include "ingest/sync/match_graph.h"
#include "ingest/sync/take_set.h"

namespace sav {

/// `index`, and then the recordings in `needs_sync` that matches connect to it, directly or not.
std::vector<size_t> connected_to(size_t index, const std::vector<bool>& needs_sync, const MatchGraph& graph);

/// Makes a take of recordings that connected_to() gave.
void start_take(TakeSet& takes, const std::vector<size_t>& connected, const MatchGraph& graph);

/// Adds to the take of `index` each unplaced recording in `needs_sync` that matches connect to the take.
void grow_take(TakeSet& takes, size_t index, const std::vector<bool>& needs_sync, const MatchGraph& graph);

/// Checks the alignments, typed offsets included, against the matches that were not used. Gives a note for each
/// recording that they contradict, and for each whose clock has steps.
std::vector<std::string> review_sync(const TakeSet& takes, const MatchGraph& graph);

/// Two estimates of one position conflict if they differ by more than this. Less can be the distance between
/// microphones.
inline constexpr Time kSyncTolerance = std::chrono::milliseconds(60);

}  // namespace sav
