#pragma once

#include <span>
#include <vector>

#include "sav/time.h"

namespace sav {

/// The times of consecutive frames from one part of a file.
using FrameRun = std::vector<Time>;

struct Cadence {
  FrameRate rate;
  bool variable = false;  ///< Counting frames at `rate` goes wrong by more than half a frame somewhere.
};

/// The rate that the frames follow. `declared` has the rates that the file claims, the most trusted first.
Cadence find_cadence(std::span<const FrameRun> runs, std::span<const FrameRate> declared);

}  // namespace sav
