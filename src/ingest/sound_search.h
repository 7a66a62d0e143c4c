#pragma once

// Compares the prints of two recordings, `own` and `other`. Times are seconds on the clock of `own`, and an offset is
// what must be added to such a time to get the other's.

#include <optional>
#include <vector>

#include "ingest/sound_print.h"

namespace sav {

/// Where a few seconds of one recording fit best in the whole of another.
struct Sighting {
  double time = 0;  ///< The middle of the stretch.
  double length = 0;
  double offset = 0;
  double likeness = 0;  ///< About 1 for a copy, and 0.1 for unrelated sound.
  double margin = 1;    ///< How many times better the fit is than the best elsewhere.
  double rival_offset = 0;
};

/// Looks for every lively stretch of `own`, in order, among the ticks `within` of `other`. Memory does not grow with
/// either length, but for the result.
std::vector<Sighting> search(const SoundPrint& own, const SoundPrint& other, Interval<int64_t> within);

/// The offset to a fraction of a sample, from the waveforms. `drift` is how fast the offset grows. Nothing if the
/// waveforms do not line up, as when a microphone moves.
std::optional<double> sharpen(const SoundPrint& own, const SoundPrint& other, const Sighting& sighting, double drift);

/// The time within `range` at which the offset changes from `before` to `after`.
double locate_step(const SoundPrint& own, const SoundPrint& other, Interval<double> range, double before, double after);

/// The correlation of the two where they overlap at `offset`, from -1 to 1; nothing unless both are lively there.
std::optional<double> likeness_at(const SoundPrint& own, const SoundPrint& other, double offset);

/// Where the end of one lies over the start of the other, by too few seconds for two stretches; nothing if no place is
/// clear.
std::optional<Sighting> search_ends(const SoundPrint& own, const SoundPrint& other);

/// Cameras that split a recording repeat up to about this many seconds in the next file.
inline constexpr double kMaxRepeat = 10;

/// How many seconds at the head of `later` are the very sound that ends `earlier`; nothing if none are.
std::optional<double> find_repeat(const SoundPrint& earlier, const SoundPrint& later);

}  // namespace sav
