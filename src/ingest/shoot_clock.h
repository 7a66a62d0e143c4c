#pragma once

#include "sav/shoot.h"

namespace sav {

/// Moves the zero of the shoot's clock to the start of the earliest camera.
void start_with_first_camera(Shoot& shoot);

/// Makes the shoot's clock that of its soundtrack, which is never cut for drift: the sound gets a clock rate of 1, and
/// its longest recording begins on a whole frame at `rate`, so that only the pictures are rounded. The earliest camera
/// still starts in frame 0.
void follow_soundtrack(Shoot& shoot, FrameRate rate);

}  // namespace sav
