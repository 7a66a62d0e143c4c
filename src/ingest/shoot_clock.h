#pragma once

#include "ingest/recording.h"
#include "sav/shoot.h"

namespace sav {

/// Makes the common clock run at the rate of the device's longest placed recording, whose sound then needs no cuts for
/// drift.
void follow_clock(std::vector<Device>& devices, const Device& device);

/// Moves the zero of the shoot's clock to the start of the earliest camera.
void start_with_first_camera(Shoot& shoot);

/// Moves the shoot by up to half a frame, so that its longest sound begins on a whole frame at `rate` and a timeline
/// rounds only the pictures. The earliest camera still starts in frame 0.
void align_sound_to_frames(Shoot& shoot, FrameRate rate);

}  // namespace sav
