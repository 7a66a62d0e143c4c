#include "timeline/import/picture.h"

#include <cmath>

#include "core/fail.h"

namespace sav {

void Picture::cover(const SeenStretch& stretch) {
  if (stretch.record.empty()) return;
  for (const Time time : {stretch.record.begin, stretch.record.end}) {
    const auto after = stretches_.lower_bound(time);
    if (after == stretches_.begin()) continue;
    SeenStretch& before = std::prev(after)->second;
    if (before.record.end <= time) continue;
    stretches_.emplace(time, before.part({time, before.record.end}));
    before.record.end = time;
  }
  stretches_.erase(stretches_.lower_bound(stretch.record.begin), stretches_.lower_bound(stretch.record.end));
  stretches_.emplace(stretch.record.begin, stretch);
}

void Picture::cover(TimeSpan record, const Picture& nested, Time source, bool retimed) {
  if (retimed) {
    cover({record});
    return;
  }
  const Time shift = record.begin - source;
  for (SeenStretch stretch : nested.within({source, source + record.length()})) {
    stretch.record = {stretch.record.begin + shift, stretch.record.end + shift};
    cover(stretch);
  }
}

std::vector<SeenStretch> Picture::within(TimeSpan span) const {
  std::vector<SeenStretch> parts;
  auto next = stretches_.lower_bound(span.begin);
  if (next != stretches_.begin()) --next;
  for (; next != stretches_.end() && next->first < span.end; ++next) {
    const TimeSpan seen = next->second.record.overlap(span);
    if (!seen.empty()) parts.push_back(next->second.part(seen));
  }
  return parts;
}

Time timeline_time(double seconds) {
  // A source's time may be a time of day plus a long file.
  if (std::isnan(seconds) || std::abs(seconds) > 2 * to_seconds(kMaxTime)) {
    fail("holds a time of {:g} seconds, which no timeline reaches; export it again", seconds);
  }
  return from_seconds(seconds);
}

bool holds(const Clip& clip, Time source, Time length) {
  constexpr Time kSlack = std::chrono::milliseconds(100);
  return source >= -kSlack && source + length <= clip.media.duration + kSlack;
}

}  // namespace sav
