#pragma once

#include <vector>

#include "features/people.h"

namespace sav {

/// What one camera shows from one sample to the next.
struct FrameCues {
  float view_logit = 0;    ///< The view classifier's log-odds of ego.
  float subject = 0;       ///< ViewClassifier::subject_likeness().
  float scene_change = 0;  ///< The most that the features turn (1 - cosine) in a half second near now.
  float brightness = 0.5;  ///< These four are as in FrameFeatures.
  float sharpness = 1;
  float motion = 0;
  float activity = 0.2F;
  float action_change = 0;  ///< 1 - cosine between what moves in the seconds before now and after it.
  People people;            ///< Probabilities and frontality are smoothed over a second.
};

/// A clip's cues, one for each sampled frame.
using ClipCues = std::vector<FrameCues>;

/// Medians over all of a camera's clips.
struct UsualCues {
  float view_logit = 0;
  float close_up = 0.5;
  float motion = 0;
  float action_change = 0;
  float most_work = 0;  ///< Not a median: the People::work that a tenth of its frames exceed.
};

}  // namespace sav
