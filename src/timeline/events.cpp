#include "timeline/events.h"

#include <algorithm>
#include <utility>

#include "core/intervals.h"
#include "core/whole_frames.h"
#include "timeline/placement.h"

namespace sav {
namespace {

void append_picture(std::vector<Event>& events, const std::vector<Placement>& placements, const Shot& shot, int index) {
  for (const Placement& placement : placements) {
    const FrameSpan part = shot.shoot.overlap(placement.frames);
    for (int64_t begin = part.begin, end = 0; begin < part.end; begin = end) {
      // At another speed, a drift of half a frame cannot be seen.
      end = shot.speed == 1 ? placement.in_step_until(begin, part.end) : part.end;
      const FrameSpan finished = finished_frames(shot, {begin, end});
      if (finished.empty()) continue;
      events.push_back({.clip = placement.clip,
                        .camera = shot.camera,
                        .shot = index,
                        .source_begin = placement.source(shoot_frame_at(shot, finished.begin)),
                        .finished = finished,
                        .speed = shot.speed,
                        .crop = shot.crop});
    }
  }
}

bool plays_alike(const Event& a, const Event& b) {
  return a.clip->media.path == b.clip->media.path && a.camera == b.camera && a.track == b.track &&
         a.clip->gain_db == b.clip->gain_db && a.speed == 1 && b.speed == 1 && a.crop == b.crop;
}

}  // namespace

int64_t whole_frames(const MediaInfo& media, FrameRate rate) {
  // Matroska rounds lengths to a millisecond.
  const Time slack = std::min<Time>(std::chrono::milliseconds(1), rate.time_of(1) / 4);
  return frames_at_most(media.duration + slack, rate);
}

std::vector<FrameSpan> rolling_frames(const Camera& camera, FrameRate rate) {
  std::vector<FrameSpan> spans;
  for (const Placement& placement : place(camera.clips, rate)) spans.push_back(placement.frames);
  return union_of(std::move(spans));
}

std::vector<Event> picture_events(const Edit& edit) {
  validate(edit);
  std::vector<std::vector<Placement>> placements(edit.shoot.cameras.size());
  std::ranges::transform(edit.shoot.cameras, placements.begin(),
                         [&](const Camera& camera) { return place(camera.clips, edit.rate); });
  std::vector<Event> events;
  for (int index = 0; index < std::ssize(edit.shots); ++index) {
    const Shot& shot = edit.shots[index];
    append_picture(events, placements[shot.camera], shot, index);
  }
  return events;
}

std::vector<Event> angle_events(const Edit& edit, int camera) {
  const std::vector<Placement> placements = place(edit.shoot.cameras[camera].clips, edit.rate);
  std::vector<Event> events;
  for (int index = 0; index < std::ssize(edit.shots); ++index) {
    Shot shot = edit.shots[index];
    if (std::exchange(shot.camera, camera) != camera) shot.crop.reset();
    append_picture(events, placements, shot, index);
  }
  return events;
}

std::vector<Event> synced_events(const Edit& edit, int camera) {
  const std::vector<Placement> placements = place(edit.shoot.cameras[camera].clips, edit.rate);
  if (placements.empty()) return {};
  const FrameSpan all{placements.front().frames.begin, placements.back().frames.end};
  std::vector<Event> events;
  append_picture(events, placements, {camera, all, all}, 0);
  return events;
}

std::vector<Shot> unbroken_runs(const Edit& edit) {
  std::vector<Shot> runs;
  for (const Shot& shot : edit.shots) {
    if (runs.empty() || runs.back().shoot.end != shot.shoot.begin || runs.back().speed != 1 || shot.speed != 1) {
      runs.push_back(shot);
    }
    runs.back().shoot.end = shot.shoot.end;
    runs.back().finished.end = shot.finished.end;
  }
  return runs;
}

std::vector<Event> joined(const std::vector<Event>& events) {
  std::vector<Event> result;
  for (const Event& event : events) {
    Event* const last = result.empty() ? nullptr : &result.back();
    if (last && plays_alike(*last, event) && last->finished.end == event.finished.begin &&
        last->source_begin + last->finished.length() == event.source_begin) {
      last->finished.end = event.finished.end;
    } else {
      result.push_back(event);
    }
  }
  return result;
}

}  // namespace sav
