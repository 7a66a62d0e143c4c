#pragma once

#include "features/frame_cues.h"
#include "features/frame_features.h"
#include "models/heads.h"

namespace sav {

/// The cues of a file's frames, which were sampled at `rate`.
ClipCues picture_cues(const FrameFeatures& frames, FrameRate rate, const ViewClassifier& classifier);

UsualCues usual_cues(const std::vector<ClipCues>& clips);

/// FrameCues::scene_change for each row of ViewClassifier::inputs().
at::Tensor scene_change(const at::Tensor& unit_features, FrameRate rate);

}  // namespace sav
