#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <vector>

#include "narration/narration.h"
#include "sav/shoot.h"

namespace sav {

/// What a narration is to be laid on. Its times are on the shoot's clock.
struct NarratedFootage {
  /// The files whose times the narration may follow. The first is taken unless timecode or the speech says otherwise.
  std::vector<Clip> clocks;
  TimeSpan span;
  FrameRate rate;                               ///< Of any timecode.
  std::optional<StartTimecode> timeline_start;  ///< The timecode that the user has given the start, at `rate`.
  /// Finds the stretches with a voice, in order. It is called only when needed, and is empty if there is no sound.
  std::function<std::vector<TimeSpan>()> speech;
};

/// Reads a file of any format, and puts it on the shoot's clock without the repeats that have no voice under them.
/// Repairs get one warning. Times that lie outside the footage, or could count from two places, are an Error.
Narration read_narration(const std::filesystem::path& path, const NarratedFootage& footage);

/// The times that a player of `clock`'s file shows for a narration on the shoot's clock.
Narration in_player_time(Narration narration, const Clip& clock);

}  // namespace sav
