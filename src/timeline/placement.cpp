#include "timeline/placement.h"

#include <cmath>

#include "timeline/events.h"

namespace sav {

int64_t Placement::nearest_source(int64_t frame) const {
  // The small lag is rounded, not the position, so that an offset of half a frame rounds the same way at every frame.
  const double speed = 1 / clip->clock_rate;
  const double lag = offset_frames * speed - static_cast<double>(frame) * (speed - 1);
  return frame - static_cast<int64_t>(std::floor(lag + 0.5));
}

int64_t Placement::in_step_until(int64_t begin, int64_t limit) const {
  const int64_t lag = begin - source(begin);
  int64_t end = begin + 1;
  while (end < limit && end - source(end) == lag) ++end;
  return end;
}

std::vector<Placement> place(const std::vector<const Clip*>& clips, FrameRate rate) {
  std::vector<Placement> placements;
  for (size_t i = 0; i < clips.size(); ++i) {
    const Clip& clip = *clips[i];
    Placement placement{&clip, rate.nearest_frames(clip.span()), whole_frames(clip.media, rate),
                        static_cast<double>(clip.offset.count()) * rate.num / (1e6 * rate.den)};
    FrameSpan& frames = placement.frames;
    if (i + 1 < clips.size() && clips[i + 1]->span().begin - clip.span().end < rate.time_of(1) / 2) {
      // Rounding must not open a hole between two chapters: it would force a cut to another camera.
      frames.end = rate.nearest_frame(clips[i + 1]->span().begin);
    } else if (clip.used().end <= clip.media.duration) {
      while (!frames.empty() && placement.nearest_source(frames.end - 1) >= placement.media_frames) --frames.end;
    }
    if (!frames.empty() && placement.media_frames > 0) placements.push_back(placement);
  }
  return placements;
}

std::vector<Placement> place(const std::vector<Clip>& clips, FrameRate rate) {
  std::vector<const Clip*> addresses(clips.size());
  std::ranges::transform(clips, addresses.begin(), [](const Clip& clip) { return &clip; });
  return place(addresses, rate);
}

}  // namespace sav
