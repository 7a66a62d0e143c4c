#include "ingest/cameras.h"

#include <algorithm>
#include <map>

#include "core/fail.h"
#include "ingest/devices.h"
#include "ingest/joins.h"
#include "ingest/loose_files.h"
#include "ingest/shoot_clock.h"
#include "ingest/sound_choice.h"
#include "ingest/sound_survey.h"
#include "ingest/sync.h"
#include "timeline/events.h"

namespace sav {
namespace {

std::vector<std::string> place_devices(std::vector<Device>& devices, const Sources& sources, const IngestCache& cache) {
  std::vector<std::string> notes = synchronise(devices, sources.sync, resolve_adjustments(devices, sources), cache);
  for (Device& device : devices) close_joins(device);
  return notes;
}

/// Numbered files of one folder are cameras of their own if sound says so, and otherwise one camera's recordings.
std::vector<std::string> place_or_regroup(std::vector<Device>& devices, const Sources& sources,
                                          const IngestCache& cache) {
  std::vector<std::string> notes;
  std::vector<Device> regrouped =
      sources.sync == Sync::kAuto ? with_numbered_files_joined(devices, notes) : std::vector<Device>();
  try {
    return place_devices(devices, sources, cache);
  } catch (const Error& error) {
    if (regrouped.empty()) throw;
    try {
      std::ranges::move(place_devices(regrouped, sources, cache), std::back_inserter(notes));
    } catch (const Error&) {
      throw Error(error);
    }
  }
  devices = std::move(regrouped);
  return notes;
}

/// The first microphone's, or else those of the cameras with the most sound.
std::vector<std::filesystem::path> narration_clocks(const std::vector<Device>& devices) {
  std::map<const Device*, std::pair<const DeviceRecording*, Time>>
      sounding;  // The first recording, and the length of all.
  const bool any_given = std::ranges::any_of(devices, &Device::is_soundtrack);
  for (const Device& device : devices) {
    auto& [first, length] = sounding[&device];
    for (const DeviceRecording& recording : device.recordings) {
      if (!recording.place || recording.tracks.empty()) continue;
      if (first == nullptr || recording.place->offset < first->place->offset) first = &recording;
      length += recording.length();
    }
    if (first != nullptr && (any_given ? device.is_soundtrack : !device.is_camera)) return {first->first().path};
  }
  std::vector<std::filesystem::path> files;
  Time longest{};
  for (const auto& [device, sound] : sounding) longest = std::max(longest, sound.second);
  for (const auto& [device, sound] : sounding) {
    if (sound.first != nullptr && longest - sound.second <= kEqualLengths) files.push_back(sound.first->first().path);
  }
  return files;
}

/// A channel that all the sound has in common is stated once, where a user can change it.
void hoist_channel(Shoot& shoot) {
  if (shoot.sound.empty()) return;
  const std::optional<int> channel = shoot.sound.front().track.channel;
  if (std::ranges::any_of(shoot.sound, [&](const Clip& clip) { return clip.track.channel != channel; })) return;
  shoot.sound_channel = channel;
  for (Clip& clip : shoot.sound) clip.track.channel.reset();
}

}  // namespace

FoundShoot find_shoot(const Sources& sources, const IngestCache& cache) {
  FoundShoot found;
  std::vector<Device> devices = find_devices(sources, found.notes);
  std::ignore = resolve_adjustments(devices, sources);  // A mistyped name is refused before the slow work.
  survey_sound(devices, sources.audio_channel, cache);
  std::ranges::move(place_or_regroup(devices, sources, cache), std::back_inserter(found.notes));
  const std::vector<Candidate> tracks = rank_tracks(devices);
  if (!tracks.empty()) follow_clock(devices, *tracks.front().owner.device);

  Shoot& shoot = found.shoot;
  for (const Device& device : devices) {
    if (!device.is_camera) {
      std::ranges::move(recorders_of(device), std::back_inserter(shoot.recorders));
    } else if (std::vector<Clip> clips = camera_clips(device); !clips.empty()) {
      shoot.cameras.push_back({device.name, device.view.value_or(View::kExo), std::move(clips)});
      found.given_views.push_back(device.view);
    }
  }
  if (shoot.cameras.empty()) fail("no camera is left; place one with --offset NAME=SECONDS, or pass --sync none");
  hold_frames_under_sound(devices, shoot.cameras);
  shoot.sound = choose_sound(tracks);
  hoist_channel(shoot);
  start_with_first_camera(shoot);
  found.narration_clocks = narration_clocks(devices);
  return found;
}

Clip narration_clock(const Shoot& shoot, const std::vector<std::filesystem::path>& candidates) {
  std::vector<const Clip*> clips;
  for (const View view : {View::kExo, View::kEgo}) {
    for (const Camera& camera : shoot.cameras) {
      for (const Clip& clip : camera.clips) {
        if (camera.view == view) clips.push_back(&clip);
      }
    }
  }
  for (const Recorder& recorder : shoot.recorders) {
    for (const Clip& clip : recorder.clips) clips.push_back(&clip);
  }
  const auto clock =
      std::ranges::find_first_of(clips, candidates, {}, [](const Clip* clip) { return clip->media.path; });
  return clock == clips.end() ? Clip{} : **clock;
}

FrameSpan editable_frames(const Shoot& shoot, FrameRate rate) {
  std::vector<FrameSpan> spans;
  for (const Camera& camera : shoot.cameras) {
    const std::vector<FrameSpan> rolling = rolling_frames(camera, rate);
    if (!rolling.empty()) spans.push_back({rolling.front().begin, rolling.back().end});
  }
  if (spans.empty()) fail("the footage is shorter than one frame at {} fps; raise --rate", format_frame_rate(rate));
  // Otherwise the camera that ran one frame longer would get the whole last shot.
  const int64_t last = std::ranges::max(spans, {}, &FrameSpan::end).end;
  FrameSpan range{std::ranges::min(spans, {}, &FrameSpan::begin).begin, last};
  for (const FrameSpan& span : spans) {
    if (last - span.end <= rate.nearest_frame(kEqualLengths)) range.end = std::min(range.end, span.end);
  }
  return range;
}

FrameSpan common_frames(const Shoot& shoot, FrameRate rate) {
  FrameSpan common = editable_frames(shoot, rate);
  std::string last_to_start, first_to_end;
  for (const Camera& camera : shoot.cameras) {
    const std::vector<FrameSpan> rolling = rolling_frames(camera, rate);
    if (rolling.empty()) continue;
    if (rolling.front().begin >= common.begin) last_to_start = camera.name;
    if (rolling.back().end <= common.end) first_to_end = camera.name;
    common = common.overlap({rolling.front().begin, rolling.back().end});
  }
  if (common.empty()) {
    fail("{} ends at {} and {} starts at {}, so the cameras have no span in common; leave out --common-span",
         first_to_end, format_time(rate.time_of(common.end)), last_to_start, format_time(rate.time_of(common.begin)));
  }
  return common;
}

}  // namespace sav
