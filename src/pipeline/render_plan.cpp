#include "pipeline/render_plan.h"

#include "timeline/events.h"
#include "timeline/timecode.h"

namespace sav {
namespace {

std::vector<RenderPiece> to_pieces(const std::vector<Event>& events, FrameRate rate) {
  std::vector<RenderPiece> pieces;
  pieces.reserve(events.size());
  for (const Event& event : events) {
    pieces.push_back({event.clip->media, rate.time_of(event.source_begin), event.finished});
  }
  return pieces;
}

}  // namespace

RenderPlan render_plan(const Edit& edit) {
  const bool has_timecode = edit.start_frame != 0 || edit.drop_frame;
  return {.rate = edit.rate,
          .size = {edit.width, edit.height},
          .picture = to_pieces(picture_events(edit), edit.rate),
          .sound = to_pieces(sound_events(edit), edit.rate),
          .sound_channel = edit.shoot.sound_channel,
          .start_timecode = has_timecode ? format_timecode(edit.start_frame, edit.rate, edit.drop_frame) : ""};
}

}  // namespace sav
