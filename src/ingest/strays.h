#pragma once

#include <functional>
#include <string>
#include <vector>

#include "ingest/sound_links.h"
#include "ingest/take_set.h"

namespace sav {

/// Names the recording that offsets would count from, if those marked true had none.
using ReferenceFinder = std::function<size_t(const std::vector<bool>&)>;

/// Settles each recording that nothing ties to the rest of the shoot. It stays as a take of its own, or loses its place
/// because it belongs to nothing; either gets a note. Throws an Error for those that belong somewhere unknown.
void settle_strays(TakeSet& takes, const SoundLinks& links, const ReferenceFinder& reference_among,
                   std::vector<std::string>& notes);

}  // namespace sav
