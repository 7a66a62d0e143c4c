#include "ingest/shoot_clock.h"

#include <algorithm>
#include <cmath>

namespace sav {
namespace {

void move_clips(Shoot& shoot, Time shift) {
  const auto move = [&](std::vector<Clip>& clips) {
    for (Clip& clip : clips) clip.offset += shift;
  };
  for (Camera& camera : shoot.cameras) move(camera.clips);
  for (Recorder& recorder : shoot.recorders) move(recorder.clips);
  move(shoot.sound);
}

}  // namespace

void follow_clock(std::vector<Device>& devices, const Device& device) {
  const auto placed_length = [](const DeviceRecording& recording) {
    return recording.place ? recording.length() : Time{};
  };
  const double rate = std::ranges::max_element(device.recordings, {}, placed_length)->place->rate;
  for (const auto& [owner, recording] : members_of(devices)) {
    if (!recording->place) continue;
    Place& place = *recording->place;
    place.convert({}, 1 / rate);
    // The device's other recordings differ only by the error of measurement.
    if (owner == &device && std::abs(place.rate - 1) * to_seconds(recording->length()) < 0.005) place.rate = 1;
  }
}

void start_with_first_camera(Shoot& shoot) {
  Time earliest = Time::max();
  for (const Camera& camera : shoot.cameras) earliest = std::min(earliest, camera.clips.front().span().begin);
  move_clips(shoot, -earliest);
}

void align_sound_to_frames(Shoot& shoot, FrameRate rate) {
  if (shoot.sound.empty()) return;
  const Time offset =
      std::ranges::max_element(shoot.sound, {}, [](const Clip& clip) { return clip.used().length(); })->offset;
  // A tie is settled so that the earliest camera rounds to frame 0, not 1.
  move_clips(shoot, rate.time_of(rate.nearest_frame(offset - Time(1))) - offset);
}

}  // namespace sav
