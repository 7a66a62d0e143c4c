#pragma once

#include <vector>

#include "ingest/ingest_cache.h"
#include "ingest/recording.h"

namespace sav {

/// Places the recordings that have no place yet by their sound; the first of them is the reference, and starts at
/// zero. One that is too short to sync is named and stays without a place. Throws an Error if any other is in doubt.
/// With `trust_lengths`, equally long recordings start together unless their sound speaks against it.
void sync_by_sound(const std::vector<Member>& members, bool trust_lengths, const IngestCache& cache);

/// For the recordings of a shoot's only device. Throws an Error if two were made at the same time.
void require_one_device(const std::vector<Member>& members, const IngestCache& cache);

}  // namespace sav
