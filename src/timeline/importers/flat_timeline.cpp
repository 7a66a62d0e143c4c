#include "timeline/importers/flat_timeline.h"

#include <algorithm>
#include <cmath>

#include "core/fail.h"

namespace sav {

Time VisibleSegment::source_at(Time time) const {
  return source + timeline_time(to_seconds(time - record.begin) * speed);
}

void FlatTimeline::cover(const VisibleSegment& segment) {
  if (segment.record.empty()) return;
  for (const Time time : {segment.record.begin, segment.record.end}) {
    const auto after = segments_.lower_bound(time);
    if (after == segments_.begin()) continue;
    VisibleSegment& before = std::prev(after)->second;
    if (before.record.end <= time) continue;
    segments_.emplace(time, before.part({time, before.record.end}));
    before.record.end = time;
  }
  segments_.erase(segments_.lower_bound(segment.record.begin), segments_.lower_bound(segment.record.end));
  segments_.emplace(segment.record.begin, segment);
}

void FlatTimeline::cover_with_all(const std::vector<VisibleSegment>& segments) {
  for (const VisibleSegment& segment : segments) cover(segment);
}

std::vector<VisibleSegment> FlatTimeline::within(TimeSpan span) const {
  std::vector<VisibleSegment> parts;
  auto next = segments_.lower_bound(span.begin);
  if (next != segments_.begin()) --next;
  for (; next != segments_.end() && next->first < span.end; ++next) {
    const TimeSpan seen = next->second.record.overlap(span);
    if (!seen.empty()) parts.push_back(next->second.part(seen));
  }
  return parts;
}

std::vector<VisibleSegment> FlatTimeline::played(const Playback& playback) const {
  const auto& [record, source, speed] = playback;
  if (segments_.empty()) return {};
  if (speed == Playback::kUnknownSpeed) return {{record}};
  const auto outer = [&](Time time) { return record.begin + timeline_time(to_seconds(time - source) / speed); };
  std::vector<VisibleSegment> parts = within({source, source + timeline_time(to_seconds(record.length()) * speed)});
  for (VisibleSegment& part : parts) {
    part.record = record.overlap({outer(part.record.begin), outer(part.record.end)});
    part.speed *= speed;
  }
  return parts;
}

bool FlatTimeline::shows_camera(TimeSpan span) const {
  return std::ranges::any_of(within(span), [](const VisibleSegment& segment) { return segment.file.has_value(); });
}

Time timeline_time(double seconds) {
  // A source's time may be a time of day plus a long file.
  if (std::isnan(seconds) || std::abs(seconds) > 2 * to_seconds(kMaxTime)) {
    fail("holds a time of {:g} seconds, which no timeline reaches; export it again", seconds);
  }
  return from_seconds(seconds);
}

bool fits_in_file(const Clip& clip, Time source, Time length) {
  constexpr Time kSlack = std::chrono::milliseconds(100);
  return source >= -kSlack && source + length <= clip.media.duration + kSlack;
}

}  // namespace sav
