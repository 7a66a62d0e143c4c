#pragma once

#include <vector>

#include "features/cue_weights.h"
#include "features/frame_cues.h"
#include "features/frame_features.h"
#include "features/narration_features.h"
#include "sav/shoot.h"
#include "timeline/cast.h"

namespace sav {

/// A shoot with its features: all that a scorer may look at. An edited video is one too, whose wide camera and close-up
/// camera both have the one picture.
struct AnalyzedShoot {
  Shoot shoot;
  FrameRate rate;                                  ///< The rate at which frames were sampled.
  std::vector<std::vector<FrameFeatures>> frames;  ///< By camera and clip.
  NarrationFeatures narration;                     ///< On the shoot's clock.
  std::vector<std::vector<ClipCues>> cues;         ///< As `frames`. Empty for an edited video or with no classifier.
  CueWeights weights;                              ///< Those of the model that gave the cues.
  Cast cast;
};

}  // namespace sav
