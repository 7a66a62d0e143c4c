#include "story/trimming.h"

#include <algorithm>
#include <iterator>

#include <fmt/format.h>

#include "core/fail.h"
#include "timeline/shot_clock.h"

namespace sav {
namespace {

/// A camera may have started before the clock's zero, and a range from the start includes that.
FrameSet footage_within(TimeSpan span, const FrameSet& footage, FrameRate rate) {
  FrameSpan frames = rate.nearest_frames(span);
  if (span.begin == Time{0}) frames.begin = std::min<int64_t>(footage.front().begin, 0);
  return frames.empty() ? FrameSet() : intersection_of({frames}, footage);
}

}  // namespace

Trimming::Trimming(const Edit& edit, const FrameSet& footage, FrameSet kept, const StoryOptions& story,
                   const std::vector<CameraRange>& pins)
    : kept_(std::move(kept)), held_(edit.held), removed_(edit.removed) {
  const auto checked = [&](TimeSpan span, const std::string& typed) {
    const bool is_time = span.begin >= Time{0} && span.end <= kMaxTime;
    FrameSet frames = is_time ? footage_within(span, footage, edit.rate) : FrameSet();
    if (frames.empty()) {
      fail("{} holds no frame of footage; choose times from {} to {}, the earlier first", typed,
           format_time(edit.rate.time_of(footage.front().begin)), format_time(edit.rate.time_of(footage.back().end)));
    }
    return frames;
  };
  const auto typed = [](std::string_view option, TimeSpan span) {
    return fmt::format("{} {}-{}", option, format_time(span.begin), span.end == kMaxTime ? "" : format_time(span.end));
  };

  const FrameSet inside =
      checked({story.from, story.to}, typed("the range of `from` and `to`,", {story.from, story.to}) + ",");
  std::vector<NotedRange> unwanted;
  for (const FrameSpan part : without(footage, inside)) unwanted.push_back({part, "trimmed"});
  for (const TimeSpan span : story.drops) {
    for (const FrameSpan part : checked(span, typed("`drops`", span))) unwanted.push_back({part, "dropped"});
  }

  // What is asked now counts for more than what was asked before.
  FrameSet wanted;
  for (const TimeSpan span : story.holds) wanted = union_of(wanted, checked(span, typed("`holds`", span)));

  for (const CameraRange& pin : pins) {
    // A pin without a range only names the camera.
    if (pin.span != CameraRange{}.span) wanted = union_of(wanted, footage_within(pin.span, footage, edit.rate));
  }
  held_ = union_of(without(held_, frames_of(unwanted)), wanted);
  kept_ = union_of(kept_, wanted);
  removed_ = ranges_outside(removed_, wanted);
  remove(unwanted);
}

void Trimming::remove(const std::vector<NotedRange>& ranges) {
  for (const NotedRange& range : ranges_outside(ranges, held_)) {
    for (const FrameSpan part : intersection_of({range.shoot}, kept_))
      removed_.push_back({part, range.reason, range.text});
    kept_ = without(kept_, {range.shoot});
  }
}

void Trimming::store(Edit& edit) const {
  if (kept_.empty()) fail("nothing of the shoot is left; leave less out, or name a range to keep with `holds`");
  edit.removed = removed_;
  std::ranges::stable_sort(edit.removed, {}, [](const NotedRange& range) { return range.shoot.begin; });
  edit.held = held_;
  edit.doubts = ranges_outside(edit.doubts, union_of(frames_of(removed_), held_));
}

}  // namespace sav
