#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "narration/narration.h"
#include "sav/shoot.h"

namespace sav {

/// The footage that a narration belongs to. Its times are on the shoot's clock.
struct NarratedFootage {
  Clip clock;                     ///< The file whose times the narration follows, unless it shows otherwise.
  bool clock_is_certain = false;  ///< `clock` is used whatever the timecode or the speech suggests.
  std::vector<Clip> clips;        ///< The other files that it may follow.
  TimeSpan span;
  FrameRate rate;                               ///< Of any timecode.
  std::optional<StartTimecode> timeline_start;  ///< The timecode that the user has given the start, at `rate`.
  /// Finds the spans with speech, in order. It is called only when needed, and is empty if there is no sound.
  std::function<std::vector<TimeSpan>()> speech;
};

/// Reads a file of any format, and puts it on the shoot's clock without the repeats that have no voice under them.
/// Repairs get one warning. Times that lie outside the footage, or could count from two places, are an Error.
Narration read_narration(const std::filesystem::path& path, const NarratedFootage& footage);

/// SRT in the time that a player of `clock`'s file shows, which read_narration() puts back where it was. If the speech
/// begins before that file does, it follows the earliest of `clips` and names it.
std::string to_placed_srt(Narration narration, const Clip& clock, const std::vector<Clip>& clips);

}  // namespace sav
