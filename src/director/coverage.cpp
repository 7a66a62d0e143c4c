#include "director/coverage.h"

#include <algorithm>
#include <set>
#include <utility>

#include "core/fail.h"
#include "timeline/events.h"

namespace sav {

Coverage::Coverage(const Shoot& whole_shoot, FrameRate frame_rate, const FrameSet& ranges, std::vector<Retiming> speeds)
    : shoot(whole_shoot), rate(frame_rate), retimings(std::move(speeds)) {
  for (const Camera& camera : shoot.cameras) {
    rolling.push_back(rolling_frames(camera, rate));
    covered.insert(covered.end(), rolling.back().begin(), rolling.back().end());
  }
  covered = union_of(covered);
  std::set<int64_t> changes;
  for (const Retiming& retiming : retimings) changes.insert({retiming.frames.begin, retiming.frames.end});
  for (FrameSpan part : intersection_of(covered, ranges)) {
    for (auto change = changes.upper_bound(part.begin); change != changes.end() && *change < part.end; ++change) {
      stretches.push_back({std::exchange(part.begin, *change), *change});
    }
    stretches.push_back(part);
  }
  if (stretches.empty()) {
    fail("no camera has a whole frame between {} and {}; choose a range that has footage",
         format_time(rate.time_of(ranges.front().begin)), format_time(rate.time_of(ranges.back().end)));
  }
}

double Coverage::speed_at(int64_t frame) const {
  const auto next =
      std::ranges::upper_bound(retimings, frame, {}, [](const Retiming& each) { return each.frames.end; });
  return next != retimings.end() && next->frames.contains(frame) ? next->speed : 1;
}

std::vector<int> Coverage::rolling_at(int64_t frame) const {
  std::vector<int> cameras;
  for (int camera = 0; camera < camera_count(); ++camera) {
    if (span_at(rolling[camera], frame)) cameras.push_back(camera);
  }
  return cameras;
}

}  // namespace sav
