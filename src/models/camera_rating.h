#pragma once

#include "director/director.h"
#include "models/shoot_cues.h"

namespace sav {

/// How much worse a camera shows the work than the best one of its kind does, less what is wrong with its picture.
/// It holds for every scorer: a scorer only weighs ego against exo.
CameraRating rate_camera(const ShootCues& cues, int camera, Time time);

}  // namespace sav
