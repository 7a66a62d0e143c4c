#include "ingest/cameras.h"

#include <algorithm>

#include "core/fail.h"
#include "ingest/devices.h"
#include "ingest/shoot_clock.h"
#include "ingest/sync.h"
#include "ingest/voice_channel.h"
#include "timeline/events.h"

namespace sav {
namespace {

std::vector<Clip> camera_sound(const Shoot& shoot) {
  const auto audible = [](const Camera& camera) {
    std::vector<Clip> clips = camera.clips;
    std::erase_if(clips, [](const Clip& clip) { return !clip.media.audio; });
    return clips;
  };
  const auto length = [&](const Camera& camera) {
    Time total{};
    for (const Clip& clip : audible(camera)) total += clip.media.duration;
    return total;
  };
  const Time longest = length(*std::ranges::max_element(shoot.cameras, {}, length));
  return audible(*std::ranges::max_element(shoot.cameras, {}, [&](const Camera& camera) {
    return std::tuple(length(camera) > Time{} && longest - length(camera) <= kEqualLengths, camera.view == View::kExo);
  }));
}

}  // namespace

FoundShoot find_shoot(const Sources& sources, const IngestCache& cache) {
  std::vector<Device> devices = find_devices(sources);
  const Adjustments adjustments = resolve_adjustments(devices, sources);
  choose_channel(devices, sources.audio_channel, cache);
  synchronise(devices, sources.sync, adjustments, cache);

  FoundShoot found;
  for (const Device& device : devices) {
    const std::vector<Clip> clips = clips_of(device);
    if (clips.empty()) continue;
    if (device.is_camera) {
      found.shoot.cameras.push_back({device.name, device.view.value_or(View::kExo), clips});
      found.given_views.push_back(device.view);
    }
    if (!device.is_camera) found.shoot.recorders.push_back({device.name, clips});
    if (sources.audio.empty() ? clips.front().media.audio.has_value() : device.is_soundtrack) {
      found.narration_clocks.push_back(clips.front().media.path);
    }
    if (device.is_soundtrack) {
      found.shoot.sound = clips;
      std::erase_if(found.shoot.sound, [](const Clip& clip) { return !clip.media.audio; });
      found.shoot.sound_channel = device.channel;
    }
  }
  if (found.shoot.cameras.empty()) fail("no camera is left; place one with --offset NAME=SECONDS, or pass --sync none");
  start_with_first_camera(found.shoot);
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
  for (const Recorder& recorder : shoot.recorders) clips.push_back(&recorder.clips.front());
  const auto clock =
      std::ranges::find_first_of(clips, candidates, {}, [](const Clip* clip) { return clip->media.path; });
  return clock == clips.end() ? Clip{} : **clock;
}

const Camera& main_camera(const Shoot& shoot) {
  const auto wide = std::ranges::find(shoot.cameras, View::kExo, &Camera::view);
  return wide == shoot.cameras.end() ? shoot.cameras.front() : *wide;
}

void settle_soundtrack(Shoot& shoot, std::optional<FrameRate> rate) {
  if (shoot.sound.empty()) shoot.sound = camera_sound(shoot);
  follow_soundtrack(shoot, rate.value_or(main_camera(shoot).clips.front().media.video->rate));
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
