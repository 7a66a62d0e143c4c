#pragma once

// Puts all recordings on one clock. Sync by sound goes through audio_fingerprint, cross_correlation, sound_match (one
// pair), match_graph (all pairs) and sound_sync (takes). What sound leaves open goes to equal_lengths, split_recordings
// and unmatched_recordings.

#include <optional>
#include <string>
#include <vector>

#include "ingest/sync/adjustments.h"
#include "ingest/sync/take_set.h"

namespace sav {

/// Files exported from one synced timeline differ in length by a few frames at most.
inline constexpr Time kEqualLengths = std::chrono::milliseconds(500);

/// A recording this short that fits nowhere is a false start, if its device has others.
inline constexpr Time kFalseStart = std::chrono::seconds(10);

/// Gives each recording its Alignment, unless it is left out, and logs how. The sound must have been surveyed. Adds a
/// note for whatever was left out or assumed. Refuses where a position is in doubt, and the alignments then mean
/// nothing.
[[nodiscard]] Refusal synchronise(std::vector<Device>& devices, Sync method, const Adjustments& adjustments,
                                  const Cache& cache, std::vector<std::string>& notes);

/// How long after midnight a file starts, by its timecode or its broadcast-WAV time reference.
std::optional<Time> start_of_day(const MediaInfo& media);

/// How long the file's timecode takes to come round to midnight again.
Time length_of_day(const MediaInfo& media);

}  // namespace sav
