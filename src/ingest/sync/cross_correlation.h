#pragma once

// Compares the fingerprints of two recordings, `own` and `other`. Times are seconds on the clock of `own`, and an
// offset is what must be added to such a time to get the other's.

#include <optional>
#include <vector>

#include "ingest/sync/audio_fingerprint.h"

namespace sav {

/// Where a few seconds of one recording fit best in the whole of another.
struct StretchMatch {
  double time = 0;  ///< The middle of the stretch.
  double length = 0;
  double offset = 0;
  double similarity = 0;  ///< About 1 for a copy, and 0.1 for unrelated sound.
  double margin = 1;      ///< How many times better the fit is than the best elsewhere.
  double rival_offset = 0;
};

/// Looks for every stretch of `own` that has onsets, in order, among the hops `within` of `other`. Memory does not grow
/// with either length, but for the result.
std::vector<StretchMatch> correlate_stretches(const AudioFingerprint& own, const AudioFingerprint& other,
                                              Interval<int64_t> within);

/// The offset to a fraction of a sample, by cross-correlation of the waveforms with the phase transform (GCC-PHAT).
/// `drift` is how fast the offset grows. Nothing if the waveforms do not line up, as when a microphone moves.
std::optional<double> refine_offset(const AudioFingerprint& own, const AudioFingerprint& other, const StretchMatch& hit,
                                    double drift);

/// The time within `range` at which the offset changes from `before` to `after`.
double locate_step(const AudioFingerprint& own, const AudioFingerprint& other, Interval<double> range, double before,
                   double after);

/// The correlation of the two where they overlap at `offset`, from -1 to 1; nothing unless both have onsets there.
std::optional<double> similarity_at(const AudioFingerprint& own, const AudioFingerprint& other, double offset);

/// Looks for an overlap of the end of one with the start of the other that is too brief for two stretches. Gives
/// nothing unless one offset clearly fits best.
std::optional<StretchMatch> correlate_ends(const AudioFingerprint& own, const AudioFingerprint& other);

/// Cameras that split a recording repeat up to about this many seconds in the next file.
inline constexpr double kMaxRepeat = 10;

/// How many seconds at the head of `later` are the very sound that ends `earlier`; nothing if none are.
std::optional<double> find_repeat(const AudioFingerprint& earlier, const AudioFingerprint& later);

}  // namespace sav
