#include "director/feasibility.h"

#include <algorithm>
#include <functional>

namespace sav {

Feasibility::Feasibility(const Stretch& stretch, const Grid& grid)
    : stretch_(stretch), handovers_(stretch.allowed.size(), {stretch.frames.end}) {
  const int cameras = static_cast<int>(handovers_.size());
  for (auto point = grid.rbegin() + 1; point != grid.rend(); ++point) {
    // Once two cameras can begin here, every camera has another to hand over to.
    int starters = 0, starter = -1;
    for (int camera = 0; camera < cameras && starters < 2; ++camera) {
      if (!shot_from(camera, *point)) continue;
      ++starters;
      starter = camera;
    }
    for (int camera = 0; camera < cameras; ++camera) {
      if (starters > 1 || (starters == 1 && camera != starter)) handovers_[camera].push_back(*point);
    }
    has_edit_ = starters > 0;
  }
}

std::optional<ShotEnds> Feasibility::shot_from(int camera, int64_t begin) const {
  const std::optional<FrameSpan> allowed = span_at(stretch_.allowed[camera], begin);
  if (!allowed) return std::nullopt;
  const std::vector<int64_t>& handovers = handovers_[camera];
  const int64_t shortest = begin + stretch_.min_shot;
  const int64_t longest = std::min(begin + stretch_.max_shot, allowed->end);
  const auto latest = std::ranges::lower_bound(handovers, longest, std::greater{});
  if (latest == handovers.end() || *latest < shortest) return std::nullopt;
  return ShotEnds{*(std::upper_bound(latest, handovers.end(), shortest, std::greater{}) - 1), *latest};
}

std::vector<int64_t> Feasibility::some_cuts() const {
  std::vector<int64_t> cuts;
  int previous = -1;
  for (int64_t frame = stretch_.frames.begin; frame < stretch_.frames.end; cuts.push_back(frame)) {
    int camera = 0;
    while (camera == previous || !shot_from(camera, frame)) ++camera;
    frame = shot_from(camera, frame)->earliest;
    previous = camera;
  }
  return cuts;
}

int64_t Feasibility::earliest_reached() const {
  int64_t earliest = stretch_.frames.end;
  for (size_t camera = 0; camera < handovers_.size(); ++camera) {
    for (const int64_t end : handovers_[camera]) {
      if (const std::optional<FrameSpan> allowed = span_at(stretch_.allowed[camera], end - 1)) {
        earliest = std::min(earliest, std::max(allowed->begin, end - stretch_.max_shot));
      }
    }
  }
  return earliest;
}

}  // namespace sav
