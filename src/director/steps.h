#pragma once

#include <optional>
#include <vector>

#include "director/director.h"
#include "director/feasibility.h"

namespace sav {

/// One camera during one step.
struct Choice {
  View view = View::kExo;
  bool allowed = false;
  CameraRating rating;           ///< Only if allowed.
  std::optional<ShotEnds> shot;  ///< Set if a shot of this camera may begin here.
};

/// The time between two possible cuts. No rule and no recording begins or ends inside it.
struct Step {
  FrameSpan frames;
  TimeSpan time;
  bool opens_stretch = false;            ///< A shot must begin here, at no cost and on any camera.
  bool mid_word = false;                 ///< Of a cut at its beginning.
  int ego_camera = -1, exo_camera = -1;  ///< The best allowed camera of each kind, or -1.
  std::vector<Choice> choices;           ///< By camera.

  [[nodiscard]] double seconds() const { return to_seconds(time.length()); }
  [[nodiscard]] bool has_both_views() const { return ego_camera >= 0 && exo_camera >= 0; }
  [[nodiscard]] int best(View view) const { return view == View::kEgo ? ego_camera : exo_camera; }
};

/// Divides the footage into steps and rates the cameras in each. The rules must be free of conflicts.
std::vector<Step> plan_steps(const Footage& footage, const std::vector<FrameRule>& rules, const Evidence& evidence,
                             Time step_length);

}  // namespace sav
