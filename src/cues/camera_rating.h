#pragma once

#include <string_view>

#include "cues/shoot_cues.h"

namespace sav {

struct CameraRating {
  float merit = 0;  ///< At most 0, like a log-probability: how well it shows the work among its kind, less faults.
  std::string_view fault;  ///< Completes "the camera is ...": "dark", "blurred". Empty if there is none.
};

/// From 1 for a flawless picture, through a half for a swinging one, to 0 for one that is too dark or blurred to use.
float picture_quality(const FrameCues& cues);

/// How much worse a camera shows the work than the best one of its kind does, less what is wrong with its picture.
CameraRating rate_camera(const ShootCues& cues, int camera, Time time);

/// The camera of one kind that is rated best over `span`, among those that roll at its start; -1 if none does. As in an
/// edit, it is the candidate that a view model is asked about.
int best_camera(const ShootCues& cues, View view, TimeSpan span);

}  // namespace sav
