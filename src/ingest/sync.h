#pragma once

#include <optional>
#include <vector>

#include "ingest/adjustments.h"
#include "ingest/ingest_cache.h"
#include "ingest/recording.h"

namespace sav {

/// Files exported from one synced timeline differ in length by a few frames at most.
inline constexpr Time kEqualLengths = std::chrono::milliseconds(500);

/// Gives each recording its place, unless it is skipped, and logs how. Throws an Error where a place is in doubt.
void synchronise(std::vector<Device>& devices, Sync method, const Adjustments& adjustments, const IngestCache& cache);

/// The files of the placed recordings, in order and without overlap. Throws an Error if two were made at one time.
std::vector<Clip> clips_of(const Device& device);

/// How long after midnight a file starts, by its timecode or its broadcast-WAV time reference.
std::optional<Time> start_of_day(const MediaInfo& media);

}  // namespace sav
