#pragma once

#include <optional>
#include <vector>

#include "sav/shoot.h"
#include "sav/sources.h"

namespace sav {

struct FoundShoot {
  Shoot shoot;                                   ///< In sync. Its sound is that of Sources::audio, or empty.
  std::vector<std::optional<View>> given_views;  ///< By camera. Where absent, the camera's view is yet to be set.
};

/// Probes, names and syncs the files, and logs what it found. A file named twice is one camera, so that
/// `--ego head.mp4 *.mp4` works.
FoundShoot find_shoot(const Sources& sources);

/// The first wide camera, or else the first. It gives the edit its rate and size.
const Camera& main_camera(const Shoot& shoot);

/// The files of the camera with the most sound; among equals the main camera, then any wide one. Empty if all are
/// silent.
std::vector<Clip> camera_sound(const Shoot& shoot);

/// From the first frame that any camera has to the last, less a tail of a few frames that only some of them have.
FrameSpan editable_frames(const Shoot& shoot, FrameRate rate);

}  // namespace sav
