#pragma once

#include <string_view>

#include "cues/shoot_cues.h"

namespace sav {

struct CameraRating {
  float merit = 0;  ///< At most 0, like a log-probability: how well it suits the moment among its kind, less faults.
  std::string_view fault;   ///< Follows the camera's name: "is dark", "shows a back". Empty if there is none.
  std::string_view virtue;  ///< Why it is the best of its kind, if that is because of who talks to it.
  bool is_good = true;      ///< As CameraScore::is_good.
};

/// From 1 for a flawless picture, through a half for a swinging one, to 0 for one that is too dark or blurred to use.
float picture_quality(const FrameCues& cues, const CueWeights& weights);

/// The log-odds that a close-up camera is showing work.
float close_up_logit(const ShootCues& cues, int camera, Time time);

/// How much worse a camera suits the moment than the best one of its kind does, less what is wrong with its picture.
/// `talk` is Heard::talk().
CameraRating rate_camera(const ShootCues& cues, int camera, Time time, float talk = 0);

/// The camera of one kind that is rated best over `span`, among those that roll at its start; -1 if none does. As in an
/// edit, it is the candidate that a view model is asked about.
int best_camera(const ShootCues& cues, View view, TimeSpan span);

}  // namespace sav
