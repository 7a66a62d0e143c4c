#include "timeline/frame_grid.h"

#include <algorithm>

#include "core/fail.h"
#include "timeline/events.h"

namespace sav {
namespace {

/// Cameras that were stopped together differ by up to this much.
constexpr Time kMaxStopDifference = std::chrono::milliseconds(500);

}  // namespace

void align_sound_to_frames(Shoot& shoot, FrameRate rate) {
  if (shoot.sound.empty()) return;
  const Time offset =
      std::ranges::max_element(shoot.sound, {}, [](const Clip& clip) { return clip.used().length(); })->offset;
  // A tie is settled so that the earliest camera rounds to frame 0, not 1.
  shift_clips(shoot, rate.time_of(rate.nearest_frame(offset - Time(1))) - offset);
}

FrameSpan editable_frames(const Shoot& shoot, FrameRate rate) {
  std::vector<FrameSpan> spans;
  for (const Camera& camera : shoot.cameras) {
    const std::vector<FrameSpan> rolling = rolling_frames(camera, rate);
    if (!rolling.empty()) spans.push_back({rolling.front().begin, rolling.back().end});
  }
  if (spans.empty()) fail("the footage is shorter than one frame at {} fps; raise `rate`", format_frame_rate(rate));
  // Otherwise the camera that ran one frame longer would get the whole last shot.
  const int64_t last = std::ranges::max(spans, {}, &FrameSpan::end).end;
  FrameSpan range{std::ranges::min(spans, {}, &FrameSpan::begin).begin, last};
  for (const FrameSpan& span : spans) {
    if (last - span.end <= rate.nearest_frame(kMaxStopDifference)) range.end = std::min(range.end, span.end);
  }
  return range;
}

FrameSpan common_frames(const Shoot& shoot, FrameRate rate) {
  FrameSpan common = editable_frames(shoot, rate);
  std::string last_to_start, first_to_end;
  for (const Camera& camera : shoot.cameras) {
    const std::vector<FrameSpan> rolling = rolling_frames(camera, rate);
    if (rolling.empty()) continue;
    if (rolling.front().begin >= common.begin) last_to_start = camera.name;
    if (rolling.back().end <= common.end) first_to_end = camera.name;
    common = common.overlap({rolling.front().begin, rolling.back().end});
  }
  if (common.empty()) {
    fail("{} ends at {} and {} starts at {}, so the cameras have no span in common; leave out `common_span`",
         first_to_end, format_time(rate.time_of(common.end)), last_to_start, format_time(rate.time_of(common.begin)));
  }
  return common;
}

}  // namespace sav
