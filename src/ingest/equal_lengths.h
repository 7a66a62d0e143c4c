#pragma once

#include <string>
#include <vector>

#include "ingest/sound_links.h"
#include "ingest/take_set.h"

namespace sav {

/// Equal lengths mark the exports of a synced timeline. If the recordings among `open`, or else just the cameras', are
/// equally long and sound cannot place them all, makes them one take that starts together, and adds a note that says
/// so. Does nothing if their sound speaks against it, and throws an Error if their timecodes or pictures do.
void place_equal_lengths(TakeSet& takes, const std::vector<bool>& open, const SoundLinks& links,
                         const IngestCache& cache, std::vector<std::string>& notes);

}  // namespace sav
