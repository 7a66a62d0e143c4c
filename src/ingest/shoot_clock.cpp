#include "ingest/shoot_clock.h"

#include <algorithm>

namespace sav {
namespace {

/// Applies `change` to each clip. Those that followed on directly still do, and none comes to overlap.
template <class Change>
void retime(std::vector<Clip>& clips, const Change& change) {
  Time old_end = Time::min(), new_end = Time::min();
  for (Clip& clip : clips) {
    const bool follows_on = clip.offset <= old_end;
    old_end = clip.span().end;
    change(clip);
    clip.offset = follows_on ? new_end : std::max(clip.offset, new_end);
    new_end = clip.span().end;
  }
}

template <class Change>
void retime(Shoot& shoot, const Change& change) {
  for (Camera& camera : shoot.cameras) retime(camera.clips, change);
  for (Recorder& recorder : shoot.recorders) retime(recorder.clips, change);
  retime(shoot.sound, change);
}

/// The first file of the longest run of files that follow on directly.
const Clip& longest_recording(const std::vector<Clip>& clips) {
  size_t best = 0;
  Time longest{};
  for (size_t first = 0, i = 0; i < clips.size(); ++i) {
    if (i > 0 && clips[i].offset > clips[i - 1].span().end) first = i;
    const Time length = clips[i].span().end - clips[first].offset;
    if (length > longest) best = first;
    longest = std::max(longest, length);
  }
  return clips[best];
}

}  // namespace

void start_with_first_camera(Shoot& shoot) {
  Time earliest = Time::max();
  for (const Camera& camera : shoot.cameras) earliest = std::min(earliest, camera.clips.front().offset);
  retime(shoot, [&](Clip& clip) { clip.offset -= earliest; });
}

void follow_soundtrack(Shoot& shoot, FrameRate rate) {
  if (shoot.sound.empty()) return;
  const Clip& heard = longest_recording(shoot.sound);
  retime(shoot, [pace = heard.clock_rate](Clip& clip) {
    clip.offset = from_seconds(to_seconds(clip.offset) / pace);
    clip.clock_rate /= pace;
  });
  // The device's other recordings differ only by the error of measurement.
  retime(shoot.sound, [](Clip& clip) { clip.clock_rate = 1; });
  start_with_first_camera(shoot);
  // A tie is settled so that the earliest camera rounds to frame 0, not 1.
  const Time shift = rate.time_of(rate.nearest_frame(heard.offset - Time(1))) - heard.offset;
  retime(shoot, [&](Clip& clip) { clip.offset += shift; });
}

}  // namespace sav
