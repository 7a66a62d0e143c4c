#pragma once

#include <string>
#include <vector>

#include "ingest/sound_links.h"
#include "ingest/take_set.h"

namespace sav {

/// The recordings among `open` that sound ties to `member`, directly or not, and itself first.
std::vector<size_t> tied_to(size_t member, const std::vector<bool>& open, const SoundLinks& links);

/// Makes a take of recordings that tied_to() gave.
void start_take(TakeSet& takes, const std::vector<size_t>& tied, const SoundLinks& links);

/// Adds to the take of `member` each of `open` that has no place and that sound ties to the take.
void grow_take(TakeSet& takes, size_t member, const std::vector<bool>& open, const SoundLinks& links);

/// Matches that placed nothing are a check on those that did, and on typed offsets. Gives a sentence for each recording
/// that they contradict, and for each whose clock was corrected.
std::vector<std::string> review_sync(const TakeSet& takes, const SoundLinks& links);

/// Places that differ by more than this contradict each other. Less can be the distance between microphones.
inline constexpr Time kContradiction = std::chrono::milliseconds(60);

}  // namespace sav
