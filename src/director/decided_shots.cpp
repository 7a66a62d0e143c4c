#include "director/decided_shots.h"

#include <algorithm>
#include <iterator>
#include <set>
#include <utility>

#include "timeline/events.h"
#include "timeline/shot_clock.h"

namespace sav {
namespace {

Shot part_of(Shot shot, FrameSpan frames) {
  shot.shoot = frames;
  return shot;
}

auto first_ending_after(std::span<const Shot> pass, int64_t frame) {
  return std::ranges::upper_bound(pass, frame, {}, [](const Shot& shot) { return shot.shoot.end; });
}

}  // namespace

std::vector<Shot> with_kept_frames(const std::vector<Shot>& shots, const FrameSet& kept) {
  std::vector<Shot> result;
  for (const Shot& shot : shots) {
    for (const FrameSpan part : intersection_of({shot.shoot}, kept)) result.push_back(part_of(shot, part));
  }
  for (const FrameSpan restored : without(kept, shown_frames(shots))) {
    // The shot that is nearest before or after it on the shoot's clock.
    const auto distance = [&](const Shot& shot) {
      return std::max(restored.begin - shot.shoot.end, shot.shoot.begin - restored.end);
    };
    auto place = std::ranges::min_element(result, {}, distance);
    if (place != result.end() && place->shoot.end <= restored.begin) ++place;
    result.insert(place, {.camera = kUndecided, .shoot = restored});
  }
  return result;
}

std::vector<Shot> with_speed(const std::vector<Shot>& shots, const FrameSet& fast, double speed) {
  std::vector<Shot> result;
  for (const Shot& shot : shots) {
    FrameSpan rest = shot.shoot;
    for (const FrameSpan part : shot.speed == 1 ? intersection_of({shot.shoot}, fast) : FrameSet()) {
      if (rest.begin < part.begin) result.push_back(part_of(shot, {rest.begin, part.begin}));
      result.emplace_back(part_of(shot, part)).speed = speed;
      rest.begin = part.end;
    }
    if (!rest.empty()) result.push_back(part_of(shot, rest));
  }
  return result;
}

void absorb_remnants(std::vector<Shot>& shots, const std::vector<Shot>& earlier, const Shoot& shoot, FrameRate rate) {
  std::set<std::pair<int64_t, int64_t>> untouched;
  for (const Shot& shot : earlier) untouched.emplace(shot.shoot.begin, shot.shoot.end);
  for (size_t i = shots.size(); i-- > 0;) {
    const Shot remnant = shots[i];
    if (remnant.camera == kUndecided || finished_length(remnant) >= rate.nearest_frame(kFlash) ||
        untouched.contains({remnant.shoot.begin, remnant.shoot.end}))
      continue;
    for (const size_t side : {i - 1, i + 1}) {
      if (side >= shots.size() || shots[side].camera == kUndecided || shots[side].speed != remnant.speed) continue;
      const FrameSpan before = shots[std::min(i, side)].shoot, after = shots[std::max(i, side)].shoot;
      if (before.end != after.begin ||
          !without({remnant.shoot}, rolling_frames(shoot.cameras[shots[side].camera], rate)).empty())
        continue;
      shots[side].shoot = {before.begin, after.end};
      shots.erase(shots.begin() + static_cast<ptrdiff_t>(i));
      break;
    }
  }
}

std::vector<std::span<const Shot>> forward_passes(const std::vector<Shot>& shots) {
  std::vector<std::span<const Shot>> passes;
  for (auto first = shots.begin(), end = first; first != shots.end(); first = end) {
    for (++end; end != shots.end() && end->shoot.begin >= std::prev(end)->shoot.end;) ++end;
    passes.emplace_back(first, end);
  }
  return passes;
}

const Shot* shot_at(std::span<const Shot> pass, int64_t frame) {
  const auto shot = first_ending_after(pass, frame);
  return shot != pass.end() && shot->shoot.contains(frame) ? &*shot : nullptr;
}

std::vector<Shot> merge_decided(const Shot& directed, std::span<const Shot> decided, int64_t least) {
  std::vector<Shot> shots;
  bool has_old = false, follows_old = false;
  for (auto old = first_ending_after(decided, directed.shoot.begin);
       old != decided.end() && old->shoot.begin < directed.shoot.end; ++old) {
    const FrameSpan part = old->shoot.overlap(directed.shoot);
    const bool is_old = old->camera == directed.camera;
    const bool has_room =
        !shots.empty() && std::min(shots.back().shoot.length(), directed.shoot.end - part.begin) >= least;
    if (shots.empty() || (has_room && is_old && has_old && (follows_old || old->crop != shots.back().crop))) {
      shots.push_back(part_of(is_old ? *old : directed, part));
    } else {
      // New time joins the old shot beside it, and mends the cut that a removal made.
      shots.back() = part_of(is_old && !has_old ? *old : shots.back(), {shots.back().shoot.begin, part.end});
    }
    has_old = has_old || is_old;
    follows_old = is_old;
  }
  return shots.empty() ? std::vector{directed} : shots;
}

}  // namespace sav
