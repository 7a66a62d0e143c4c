#include "timeline/shot_clock.h"

#include <algorithm>
#include <cmath>
#include <limits>

namespace sav {
namespace {

/// Keeps a product such as 10 * 1.1 on the whole frame that it means.
constexpr double kSpeedRounding = 1e-6;

}  // namespace

int64_t finished_length(const Shot& shot) {
  return std::max<int64_t>(std::floor(shot.shoot.length() / shot.speed + kSpeedRounding), 1);
}

void lay_out(std::vector<Shot>& shots) {
  int64_t position = 0;
  for (Shot& shot : shots) {
    shot.finished = {position, position + finished_length(shot)};
    position = shot.finished.end;
  }
}

int64_t shoot_frame_at(const Shot& shot, int64_t finished) {
  return shot.shoot.begin + static_cast<int64_t>((finished - shot.finished.begin) * shot.speed + kSpeedRounding);
}

FrameSpan finished_frames(const Shot& shot, FrameSpan shoot) {
  const auto first_from = [&](int64_t frame) {
    const int64_t lead = std::clamp(frame, shot.shoot.begin, shot.shoot.end) - shot.shoot.begin;
    return std::min<int64_t>(shot.finished.begin + std::ceil(lead / shot.speed - kSpeedRounding), shot.finished.end);
  };
  return {first_from(shoot.begin), first_from(shoot.end)};
}

FrameSet shown_frames(const std::vector<Shot>& shots) {
  std::vector<FrameSpan> spans(shots.size());
  std::ranges::transform(shots, spans.begin(), &Shot::shoot);
  return union_of(std::move(spans));
}

FrameSet frames_of(const std::vector<NotedRange>& ranges) {
  std::vector<FrameSpan> spans(ranges.size());
  std::ranges::transform(ranges, spans.begin(), &NotedRange::shoot);
  return union_of(std::move(spans));
}

std::vector<NotedRange> ranges_outside(const std::vector<NotedRange>& ranges, const FrameSet& frames) {
  std::vector<NotedRange> parts;
  for (const NotedRange& range : ranges) {
    for (const FrameSpan part : without({range.shoot}, frames)) parts.push_back({part, range.reason, range.text});
  }
  return parts;
}

std::vector<Chapter> finished_chapters(const Edit& edit) {
  std::vector<Chapter> placed;
  for (size_t i = 0; i < edit.chapters.size(); ++i) {
    const FrameSpan span{edit.chapters[i].begin, i + 1 < edit.chapters.size() ? edit.chapters[i + 1].begin
                                                                              : std::numeric_limits<int64_t>::max()};
    const auto shows_it = [&](const Shot& shot) { return !finished_frames(shot, span).empty(); };
    const auto shot = std::ranges::find_if(edit.shots, shows_it);
    if (shot != edit.shots.end()) placed.push_back({finished_frames(*shot, span).begin, edit.chapters[i].title});
  }
  std::ranges::stable_sort(placed, {}, &Chapter::begin);
  if (!placed.empty()) placed.front().begin = 0;
  return placed;
}

}  // namespace sav
