#pragma once

// How a shoot lies on an edit's whole frames.

#include "sav/shoot.h"

namespace sav {

/// Moves the shoot by up to half a frame, so that its longest sound begins on a whole frame at `rate` and a timeline
/// rounds only the pictures. The earliest camera still starts in frame 0.
void align_sound_to_frames(Shoot& shoot, FrameRate rate);

/// From the first frame that any camera has to the last, less a tail of a few frames that only some of them have.
FrameSpan editable_frames(const Shoot& shoot, FrameRate rate);

/// From the start of the last camera to the end of the first. Throws an Error if one ends before another starts.
FrameSpan common_frames(const Shoot& shoot, FrameRate rate);

/// Moves every clip of a Shoot, or of the Footage that becomes one, later by `shift`.
template <class ShootLike>
void shift_clips(ShootLike& shoot, Time shift) {
  const auto move = [&](std::vector<Clip>& clips) {
    for (Clip& clip : clips) clip.offset += shift;
  };
  for (auto& camera : shoot.cameras) move(camera.clips);
  for (Recorder& recorder : shoot.recorders) move(recorder.clips);
  move(shoot.sound);
}

}  // namespace sav
