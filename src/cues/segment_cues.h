#pragma once

// What the stored frame features say of each 2 s segment.

#include <vector>

#include "core/segments.h"
#include "features/frame_features.h"

namespace sav {

/// [segments, 3 * width], half: the mean `picture`, and how much the mean patch token varies, which stands for motion.
/// Both are less their mean over the video. `rate` is that of sampling.
at::Tensor segment_features(const FrameFeatures& frames, FrameRate rate, Segments segments);

struct InterestWeights {
  double activity = 1, novelty = 1, speech = 1;
};

/// The training-free scorer, 0-1: the weighted mean of activity, novelty and speech, times the quality of the picture.
/// `speech` is in order, on the file's clock.
std::vector<double> training_free_scores(const FrameFeatures& frames, FrameRate rate, Segments segments,
                                         const std::vector<TimeSpan>& speech, const InterestWeights& weights);

}  // namespace sav
