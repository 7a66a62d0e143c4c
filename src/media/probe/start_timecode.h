#pragma once

#include <optional>

#include "media/container/demuxer.h"
#include "sav/media_info.h"

namespace sav {

/// The timecode of the first frame of the selected stream, whose rate is `rate`.
std::optional<StartTimecode> read_start_timecode(const Demuxer& demuxer, FrameRate rate);

/// A broadcast WAV's time reference: samples since midnight.
std::optional<int64_t> read_start_sample(const Demuxer& demuxer);

}  // namespace sav
