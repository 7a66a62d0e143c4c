#include "cues/shoot_cues.h"

#include <algorithm>

#include "cues/picture_cues.h"

namespace sav {

ShootCues::ShootCues(const AnalyzedShoot& analyzed) : analyzed_(analyzed) {
  for (const std::vector<ClipCues>& clips : analyzed.cues) usual_.push_back(usual_cues(clips));
}

size_t ShootCues::clip_at(int camera, Time time) const {
  const std::vector<Clip>& clips = shoot().cameras[camera].clips;
  const auto next = std::ranges::upper_bound(clips, time, {}, [](const Clip& clip) { return clip.span().begin; });
  return std::max<ptrdiff_t>(next - clips.begin() - 1, 0);
}

bool ShootCues::rolling(int camera, Time time) const {
  return shoot().cameras[camera].clips[clip_at(camera, time)].span().contains(time);
}

const FrameCues& ShootCues::at(int camera, Time time) const {
  const size_t clip = clip_at(camera, time);
  const ClipCues& samples = analyzed_.cues[camera][clip];
  // A time just short of a sample, as frame boundaries often are, counts as that sample.
  const Time file_time = shoot().cameras[camera].clips[clip].to_file(time) - analyzed_.rate.time_of(1) / 4;
  return samples[std::clamp<int64_t>(analyzed_.rate.nearest_frame(file_time), 0, std::ssize(samples) - 1)];
}

}  // namespace sav
