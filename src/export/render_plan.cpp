#include "export/render_plan.h"

#include "ingest/soundtrack.h"
#include "timeline/events.h"
#include "timeline/exporters/one_line.h"
#include "timeline/geometry.h"
#include "timeline/timecode.h"

namespace sav {
namespace {

RenderPiece picture_piece(const Event& event, const Edit& edit) {
  const Clip& clip = *event.clip;
  const Time time = edit.rate.time_of(shoot_frame_at(edit.shots[event.shot], event.finished.begin));
  int64_t source = event.source_begin;
  // A timeline holds the last frame of a split transport stream, but the true ones can be read from both files.
  if (!clip.media.continued_in.empty() && source + 1 == whole_frames(clip.media, edit.rate)) {
    source = std::max(source, edit.rate.nearest_frame(clip.to_file(time)));
  }
  Framing framing{edit.shoot.cameras[event.camera].rotation};
  if (event.crop)
    framing.crop =
        visible_part(*event.crop, rotated_size(*clip.media.video, framing.rotation), {edit.width, edit.height});
  return {clip.media, edit.rate.time_of(source), event.finished, event.speed, framing, time};
}

}  // namespace

RenderPlan render_plan(const Edit& edit) {
  RenderPlan plan{.rate = edit.rate, .size = {edit.width, edit.height}};
  for (const Event& event : picture_events(edit)) plan.picture.push_back(picture_piece(event, edit));
  // Sound is placed to the sample. Lengths come from the finished frames, so that rounding does not add up.
  std::vector<PlayedSpan> spans;
  for (const Shot& run : unbroken_runs(edit)) {
    const Time begin = edit.rate.time_of(run.shoot.begin);
    spans.push_back(
        {{begin, begin + std::chrono::round<Time>(edit.rate.times_of(run.finished).length() * run.speed)}, run.speed});
  }
  plan.sound = sound_pieces(edit.shoot, spans);
  if (edit.start_frame != 0 || edit.drop_frame) {
    plan.start_timecode = format_timecode(edit.start_frame, edit.rate, edit.drop_frame);
  }
  for (const Chapter& chapter : finished_chapters(edit)) {
    if (!plan.chapters.empty()) plan.chapters.back().frames.end = chapter.begin;
    plan.chapters.push_back({{chapter.begin, edit.frame_count()}, one_line(chapter.title)});
  }
  return plan;
}

}  // namespace sav
