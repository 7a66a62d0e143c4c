#pragma once

#include <ATen/ATen.h>

#include "samples/labelled_shoot.h"

namespace sav::testing {

/// Random features, 6 wide for the frames at 2 a second and 4 wide for the text. Each sentence has `rows` rows.
inline CorpusVideo random_video(Time duration, const std::vector<TimeSpan>& sentences, int64_t rows = 1) {
  CorpusVideo video{.source = "/video.mp4", .duration = duration};
  video.frames.picture = at::randn({FrameRate{2, 1}.nearest_frame(duration), 6}).to(at::kHalf);
  video.narration = {sentences, {0}, at::randn({std::ssize(sentences) * rows, 4}).to(at::kHalf)};
  for (size_t i = 0; i < sentences.size(); ++i)
    video.narration.first_rows.push_back(video.narration.first_rows.back() + rows);
  return video;
}

inline LabelledShoot labelled_video(const CorpusVideo& video, const std::vector<LabelledSpan>& shots) {
  return label_edited_video(video, {2, 1}, shots, shots, {});
}

}  // namespace sav::testing
