#pragma once

#include <functional>
#include <string>
#include <vector>

#include "ingest/sync/match_graph.h"
#include "ingest/sync/take_set.h"

namespace sav {

/// Chooses the recording that --offset would count from, among those whose entry in the argument is true.
using ReferenceFinder = std::function<size_t(const std::vector<bool>&)>;

/// Decides on each recording that nothing connects to the rest of the shoot. It stays as a take of its own, or is left
/// out because it belongs to nothing; either gets a note. Refuses if one belongs at an unknown time.
[[nodiscard]] Refusal resolve_unmatched(TakeSet& takes, const MatchGraph& graph, const ReferenceFinder& reference_among,
                                        std::vector<std::string>& notes);

}  // namespace sav
