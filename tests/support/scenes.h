#pragma once

#include <ATen/ATen.h>

#include "corpus/recording.h"

namespace sav::testing {

/// Random features, 6 wide for the frames at 2 a second and 4 wide for the text. Each sentence has `rows` rows.
inline CorpusVideo random_video(Time duration, const std::vector<TimeSpan>& sentences, int64_t rows = 1) {
  CorpusVideo video{.source = "/video.mp4", .duration = duration};
  video.frames.picture = at::randn({FrameRate{2, 1}.nearest_frame(duration), 6}).to(at::kHalf);
  video.speech = {sentences, {0}, at::randn({std::ssize(sentences) * rows, 4}).to(at::kHalf)};
  for (size_t i = 0; i < sentences.size(); ++i)
    video.speech.first_rows.push_back(video.speech.first_rows.back() + rows);
  return video;
}

inline Recording recording_of(const CorpusVideo& video, const std::vector<LabelledSpan>& shots) {
  return edited_recording(video, {2, 1}, shots, shots, {});
}

}  // namespace sav::testing
