#include <cmath>
#include <map>

#include "core/fail.h"
#include "timeline/importers/readers.h"
#include "timeline/timecode.h"

namespace sav {
namespace {

/// Whether the event's source is as long as its record when its labels count at `label_rate`.
bool lengths_match(const EdlEvent& event, FrameRate label_rate, FrameRate rate) {
  const std::optional<int64_t> in = edl_frame(event.source_in, label_rate, event.source_drop_frame);
  const std::optional<int64_t> out = edl_frame(event.source_out, label_rate, event.source_drop_frame);
  if (!in || !out) return false;
  const int64_t error = *out - *in - label_rate.nearest_frame(rate.time_of(event.record.length()));
  return std::abs(error) <= (label_rate == rate ? 0 : 1);
}

/// Where the event begins in the file, whether or not the list counts from the file's timecode.
std::optional<Time> source_of(const EdlEvent& event, const Clip& clip, FrameRate label_rate, Time length) {
  std::vector<int64_t> readings;
  const VideoInfo& video = *clip.media.video;
  if (video.timecode) {
    const StartTimecode start = relabel(*video.timecode, video.rate, label_rate);
    if (const std::optional<int64_t> in = edl_frame(event.source_in, label_rate, start.drop_frame)) {
      readings = {*in - start.frame, *in - start.frame + frames_per_day(label_rate, start.drop_frame)};
    }
  }
  if (const std::optional<int64_t> in = edl_frame(event.source_in, label_rate, event.source_drop_frame))
    readings.push_back(*in);
  for (const int64_t frame : readings) {
    if (fits_in_file(clip, label_rate.time_of(frame), length)) return label_rate.time_of(frame);
  }
  return std::nullopt;
}

}  // namespace

FlatTimeline flatten_edl(const std::vector<EdlEvent>& events, FrameRate rate, FileFinder& finder) {
  // Programs differ in whether a file of another rate keeps its own labels. Its events' lengths tell.
  std::vector<std::optional<CameraFile>> files(events.size());
  std::map<const Clip*, int> votes_for_own_rate;
  for (size_t i = 0; i < events.size(); ++i) {
    const EdlEvent& event = events[i];
    if (event.is_black()) continue;
    files[i] = finder.find(event.file, [&](const Clip& clip) {
      return source_of(event, clip, clip.media.video->rate, rate.time_of(event.record.length())).has_value();
    });
    if (!files[i]) continue;
    if (lengths_match(event, files[i]->clip->media.video->rate, rate)) ++votes_for_own_rate[files[i]->clip];
    if (lengths_match(event, rate, rate)) --votes_for_own_rate[files[i]->clip];
  }

  FlatTimeline flat;
  for (size_t i = 0; i < events.size(); ++i) {
    const EdlEvent& event = events[i];
    // The cut of a dissolve is at its middle; of a fade, at its black end.
    const auto overlap_with_next = [&](size_t index) -> int64_t {
      if (index + 1 >= events.size() || events[index].is_black()) return 0;
      const EdlEvent& next = events[index + 1];
      if (next.record.begin != events[index].record.end) return 0;
      return std::min(next.is_black() ? next.transition : next.transition / 2, next.record.length());
    };
    const FrameSpan seen{event.record.begin + (i > 0 ? overlap_with_next(i - 1) : 0),
                         event.record.end + overlap_with_next(i)};
    VisibleSegment segment{rate.times_of(event.record)};
    if (files[i] && !seen.empty()) {
      const Clip& clip = *files[i]->clip;
      const FrameRate label_rate = votes_for_own_rate[&clip] > 0 ? clip.media.video->rate : rate;
      constexpr double kSpeedRounding = 0.1;
      if (!event.speed || std::abs(*event.speed - label_rate.fps()) < kSpeedRounding) {
        const std::optional<Time> source = source_of(event, clip, label_rate, segment.record.length());
        if (!source) {
          fail("line {}: {} to {} lies outside {}; check that the list runs at {} fps and is of this shoot", event.line,
               event.source_in, event.source_out, clip.media.path.string(), format_frame_rate(rate));
        }
        segment.file = files[i];
        segment.source = *source;
      }
    }
    flat.cover(segment.part(rate.times_of(seen)));
  }
  return flat;
}

}  // namespace sav
