#include "director/coverage.h"

#include "core/fail.h"
#include "timeline/events.h"

namespace sav {

Coverage::Coverage(const Shoot& whole_shoot, FrameRate frame_rate, const FrameSet& ranges)
    : shoot(whole_shoot), rate(frame_rate) {
  for (const Camera& camera : shoot.cameras) {
    rolling.push_back(rolling_frames(camera, rate));
    covered.insert(covered.end(), rolling.back().begin(), rolling.back().end());
  }
  covered = union_of(covered);
  for (const FrameSpan span : covered) {
    for (const FrameSpan range : ranges) {
      if (const FrameSpan part = span.overlap(range); !part.empty()) stretches.push_back(part);
    }
  }
  if (stretches.empty()) {
    fail("no camera has a whole frame between {} and {}; choose a range that has footage",
         format_time(rate.time_of(ranges.front().begin)), format_time(rate.time_of(ranges.back().end)));
  }
}

std::vector<int> Coverage::rolling_at(int64_t frame) const {
  std::vector<int> cameras;
  for (int camera = 0; camera < camera_count(); ++camera) {
    if (span_at(rolling[camera], frame)) cameras.push_back(camera);
  }
  return cameras;
}

}  // namespace sav
