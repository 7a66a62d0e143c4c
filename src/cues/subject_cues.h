// Where the people are, and whether they are doing anything.
#pragma once

#include "core/intervals.h"
#include "cues/shoot_cues.h"
#include "director/steady_crops.h"

namespace sav {

/// The face and the hands that a camera sees, in its picture after its rotation. `step` (0-1) is how far the words call
/// for the hands.
Subjects subjects_at(const ShootCues& cues, int camera, Time time, double step);

/// When something may be going on in front of any camera, on the shoot's clock.
struct Activity {
  TimeSpans moving;   ///< Anything moves.
  TimeSpans working;  ///< Anything moves, other than someone who stands idle.
};

Activity find_activity(const AnalyzedShoot& analyzed);

}  // namespace sav
