#include "ingest/ingest.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <string>
#include <vector>

#include "core/fail.h"
#include "ingest/casting.h"
#include "ingest/device_clips.h"
#include "ingest/recording.h"
#include "ingest/sound/sound_choice.h"
#include "ingest/sync/sync.h"
#include "timeline/frame_grid.h"

namespace sav {
namespace {

/// Makes the shoot's clock run at the rate of the device's longest synced recording, whose sound then needs no cuts for
/// drift.
void use_clock_of(std::vector<Device>& devices, const Device& device) {
  const auto placed_length = [](const Recording& recording) {
    return recording.alignment ? recording.length() : Time{};
  };
  const double rate = std::ranges::max_element(device.recordings, {}, placed_length)->alignment->rate;
  for (const auto& [owner, recording] : all_recordings(devices)) {
    if (!recording->alignment) continue;
    Alignment& alignment = *recording->alignment;
    alignment.convert({}, 1 / rate);
    // The device's other recordings differ only by the error of measurement.
    if (owner == &device && std::abs(alignment.rate - 1) * to_seconds(recording->length()) < 0.005) alignment.rate = 1;
  }
}

/// Moves the zero of the shoot's clock to the start of the earliest camera, and returns the shift.
Time start_with_first_camera(Footage& footage) {
  Time earliest = Time::max();
  for (const SyncedCamera& camera : footage.cameras) earliest = std::min(earliest, camera.clips.front().span().begin);
  shift_clips(footage, -earliest);
  return -earliest;
}

/// For Footage::narration_clocks: the first microphone, or else the cameras with the most sound.
std::vector<std::filesystem::path> narration_clocks(const std::vector<Device>& devices) {
  // Each device's first recording with sound, and the length of all that have sound.
  std::map<const Device*, std::pair<const Recording*, Time>> sounding;
  const bool any_given = std::ranges::any_of(devices, &Device::is_given_as_audio);
  for (const Device& device : devices) {
    auto& [first, length] = sounding[&device];
    for (const Recording& recording : device.recordings) {
      if (!recording.alignment || recording.tracks.empty()) continue;
      if (first == nullptr || recording.alignment->offset < first->alignment->offset) first = &recording;
      length += recording.length();
    }
    if (first != nullptr && (any_given ? device.is_given_as_audio : !device.is_camera)) return {first->first().path};
  }
  std::vector<std::filesystem::path> files;
  Time longest{};
  for (const auto& [device, sound] : sounding) longest = std::max(longest, sound.second);
  for (const auto& [device, sound] : sounding) {
    if (sound.first != nullptr && longest - sound.second <= kEqualLengths) files.push_back(sound.first->first().path);
  }
  return files;
}

/// If all the sound uses one channel, states it once in `sound_channel`, where a user can change it.
void hoist_common_channel(Footage& footage) {
  if (footage.sound.empty()) return;
  const std::optional<int> channel = footage.sound.front().track.channel;
  if (std::ranges::any_of(footage.sound, [&](const Clip& clip) { return clip.track.channel != channel; })) return;
  footage.sound_channel = channel;
  for (Clip& clip : footage.sound) clip.track.channel.reset();
}

}  // namespace

Footage ingest(const Sources& sources, const Cache& cache, const DevicesFound& on_found) {
  auto [devices, notes] = group_and_sync(sources, cache, on_found);
  Footage footage{.notes = std::move(notes)};
  const std::vector<RankedTrack> tracks = rank_tracks(devices);
  if (!tracks.empty()) use_clock_of(devices, *tracks.front().owner.device);

  for (const Device& device : devices) {
    if (!device.is_camera) {
      std::ranges::move(recorders_of(device), std::back_inserter(footage.recorders));
    } else if (std::vector<Clip> clips = camera_clips(device); !clips.empty()) {
      footage.cameras.push_back({device.name, device.role, std::move(clips)});
    }
  }
  if (footage.cameras.empty()) fail("no camera is left; place one with `offsets` NAME=SECONDS, or pass `sync` none");
  hold_frames_under_sound(devices, footage.cameras);
  footage.sound = choose_sound(tracks);
  hoist_common_channel(footage);
  const Time shift = start_with_first_camera(footage);
  footage.cast = find_cast(devices, footage, sources, shift);
  footage.narration_clocks = narration_clocks(devices);
  return footage;
}

}  // namespace sav
