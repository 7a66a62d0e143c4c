#pragma once

#include "sav/time.h"

namespace sav {

/// Frames of the shoot that play at another speed than their own.
struct Retiming {
  FrameSpan frames;
  double speed = 1;
};

}  // namespace sav
