#pragma once

#include <optional>
#include <vector>

#include "media/container/demuxer.h"
#include "media/probe/cadence.h"

namespace sav {

/// What a stream's packets show, on the container's clock. Headers round, guess, or say nothing.
struct StreamScan {
  /// When the last displayed packet begins and ends; empty if it states no duration. Nothing if no packet has a time.
  std::optional<TimeSpan> last_packet;
  /// Every frame of a short or fully indexed picture stream, and a few sections of a long one.
  std::vector<FrameRun> runs;
  /// The packets stop abruptly. `last_packet` is then the last that is whole and has all frames before it.
  bool cut_short = false;
};

/// Reads packets of the selected stream without decoding them: all of them only if the file states no length.
StreamScan scan_stream(Demuxer& demuxer);

/// How long the header says that the selected stream is. Nothing if it does not say.
std::optional<Time> stated_duration(const Demuxer& demuxer);

}  // namespace sav
