#pragma once

#include <optional>
#include <string>
#include <vector>

#include "ingest/adjustments.h"
#include "ingest/ingest_cache.h"
#include "ingest/recording.h"

namespace sav {

/// Files exported from one synced timeline differ in length by a few frames at most.
inline constexpr Time kEqualLengths = std::chrono::milliseconds(500);

/// A recording this short that fits nowhere is a false start, if its device has others.
inline constexpr Time kFalseStart = std::chrono::seconds(10);

/// Gives each recording its place, unless it is left out, and logs how. The sound must have been surveyed. Returns what
/// was left out or assumed, a sentence each. Throws an Error where a place is in doubt.
std::vector<std::string> synchronise(std::vector<Device>& devices, Sync method, const Adjustments& adjustments,
                                     const IngestCache& cache);

/// How long after midnight a file starts, by its timecode or its broadcast-WAV time reference.
std::optional<Time> start_of_day(const MediaInfo& media);

/// How long the file's timecode takes to come round to midnight again.
Time length_of_day(const MediaInfo& media);

}  // namespace sav
