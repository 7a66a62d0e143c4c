#include "timeline/tracks.h"

namespace sav {

Tracks tracks_of(const Edit& edit, Layout layout) {
  validate(edit);
  Tracks tracks;
  for (int camera = 0; layout != Layout::kCutAlone && camera < std::ssize(edit.shoot.cameras); ++camera) {
    tracks.picture.push_back(
        {edit.shoot.cameras[camera].name, angle_events(edit, camera), layout == Layout::kCutOnTop});
  }
  if (layout != Layout::kTrackPerCamera) tracks.picture.push_back({"Cut", picture_events(edit)});
  if (!edit.shoot.sound.empty()) tracks.sound = {"Sound", sound_events(edit)};
  return tracks;
}

bool is_chosen(const Event& event, const Edit& edit) {
  return event.camera < 0 || event.camera == edit.shots[event.shot].camera;
}

}  // namespace sav
