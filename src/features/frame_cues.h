#pragma once

#include <vector>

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
};

/// A clip's cues, one for each sampled frame.
using ClipCues = std::vector<FrameCues>;

}  // namespace sav
