#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "sav/media_info.h"
#include "sav/time.h"

namespace sav {

/// What follows the last frame of 23:59:59.
enum class Midnight {
  kWrap,     ///< 00:00:00:00, as on a camera.
  kCountOn,  ///< 24:00:00:00, so that the difference of two timecodes is still a length.
};

/// "01:00:00:00", or "01:00:00;00" in drop-frame. A rate with no drop-frame form, such as 23.976, ignores `drop_frame`.
/// A negative frame lies in the day before.
std::string format_timecode(int64_t frame, FrameRate rate, bool drop_frame, Midnight midnight = Midnight::kWrap);

/// Reads "HH:MM:SS:FF"; ';', '.' or ',' before the frames means drop-frame at the rates that have it.
/// Gives nothing for other text, or for a label that no frame has.
std::optional<StartTimecode> parse_timecode(std::string_view text, FrameRate rate, Midnight midnight = Midnight::kWrap);

/// How many frames have a label before midnight.
int64_t frames_per_day(FrameRate rate, bool drop_frame);

/// The timecode at rate `to` that has the same hours, minutes and seconds, and the same fraction of a second.
StartTimecode relabel(StartTimecode timecode, FrameRate from, FrameRate to);

}  // namespace sav
