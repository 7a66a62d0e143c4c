#include "timeline/exporters/tracks.h"

#include <spdlog/spdlog.h>

#include "timeline/sound_lanes.h"

namespace sav {
namespace {

void warn_of_late_picture(const Shoot& shoot) {
  for (const Clip& clip : shoot.sound) {
    if (!clip.media.sound_span || clip.used().begin > -std::chrono::milliseconds(250)) continue;
    spdlog::warn(
        "{}: its sound begins {:.1f} s before its picture. A timeline lacks that sound, and editing programs differ on "
        "where such a file starts; check it after import",
        clip.media.path.string(), -to_seconds(clip.media.sound_span->begin));
    return;
  }
}

}  // namespace

Tracks tracks_of(const Edit& edit, TrackLayout layout) {
  validate(edit);
  warn_of_late_picture(edit.shoot);
  Tracks tracks;
  for (int camera = 0; layout != TrackLayout::kCutAlone && camera < std::ssize(edit.shoot.cameras); ++camera) {
    tracks.picture.push_back(
        {edit.shoot.cameras[camera].name, angle_events(edit, camera), layout == TrackLayout::kCutOnTop});
  }
  if (layout != TrackLayout::kTrackPerCamera) tracks.picture.push_back({"Cut", picture_events(edit)});
  for (const SoundLane& lane : layout == TrackLayout::kCutAlone ? heard_lanes(edit) : sound_lanes(edit)) {
    std::vector<Event> events = sound_events(edit, lane);
    if (!events.empty()) tracks.sound.push_back({lane.name, std::move(events), lane.muted});
  }
  return tracks;
}

bool is_chosen(const Event& event, const Edit& edit) {
  return event.camera < 0 || event.camera == edit.shots[event.shot].camera;
}

}  // namespace sav
