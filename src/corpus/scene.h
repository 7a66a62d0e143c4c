#pragma once

#include <vector>

#include "nn/frame_features.h"
#include "nn/speech_features.h"
#include "sav/shoot.h"

namespace sav {

/// A shoot as its features: all that a scorer may look at. An edited video is a scene too, whose wide camera and
/// close-up camera both have the one picture.
struct Scene {
  Shoot shoot;
  FrameRate rate;                                  ///< Of sampling.
  std::vector<std::vector<FrameFeatures>> frames;  ///< By camera and clip.
  SpeechFeatures speech;                           ///< On the shoot's clock.
};

}  // namespace sav
