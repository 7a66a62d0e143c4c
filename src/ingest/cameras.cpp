#include "ingest/cameras.h"

#include <algorithm>
#include <functional>
#include <map>

#include <spdlog/spdlog.h>

#include "core/fail.h"
#include "core/files.h"
#include "core/text.h"
#include "ingest/sync.h"
#include "media/probe.h"
#include "timeline/events.h"

namespace sav {
namespace {

std::vector<CameraSource> distinct_files(const std::vector<CameraSource>& sources) {
  std::vector<CameraSource> distinct;
  for (const CameraSource& source : sources) {
    require_file(source.path);
    const auto same = std::ranges::find_if(
        distinct, [&](const CameraSource& seen) { return fs::equivalent(seen.path, source.path); });
    if (same == distinct.end()) {
      distinct.push_back(source);
    } else if (source.view) {
      if (same->view.value_or(*source.view) != *source.view)
        fail_in(source.path, "is both --ego and --exo; choose one");
      same->view = source.view;
    }
  }
  return distinct;
}

MediaInfo probe_camera(const fs::path& path) {
  MediaInfo media = probe(path);
  if (!media.video) fail_in(path, "has sound but no picture; give it as --audio");
  if (whole_frames(media, media.video->rate) < 2) fail_in(path, "is a still picture; a camera must be a video");
  return media;
}

/// The shortest of file stem, folder/stem and a number that tells each camera from the rest.
void name_cameras(std::vector<Camera>& cameras) {
  const auto rename_clashes = [&](const std::function<std::string(const Camera&)>& longer_name) {
    std::map<std::string, int> uses;
    for (const Camera& camera : cameras) ++uses[camera.name];
    for (Camera& camera : cameras) {
      if (uses[camera.name] > 1) camera.name = longer_name(camera);
    }
  };
  for (Camera& camera : cameras) camera.name = camera.clips.front().media.path.stem().string();
  rename_clashes([](const Camera& camera) {
    return camera.clips.front().media.path.parent_path().filename().string() + "/" + camera.name;
  });
  rename_clashes([&](const Camera& camera) { return fmt::format("{}#{}", camera.name, &camera - cameras.data() + 1); });
}

void log_camera(const Camera& camera) {
  const MediaInfo& media = camera.clips.front().media;
  const VideoInfo& video = *media.video;
  spdlog::info("Found {}: {}, {}x{}{} at {} fps, {}", camera.name, format_time(media.duration), video.width,
               video.height, video.hdr ? " HDR" : "", format_frame_rate(video.rate),
               media.audio ? counted(media.audio->channels, "sound channel") : "silent");
  if (video.variable_rate) {
    spdlog::warn("{} has a variable frame rate. If it slips in your editing program, convert it to a constant {} fps",
                 media.path.string(), format_frame_rate(video.rate));
  }
}

}  // namespace

FoundShoot find_shoot(const Sources& sources) {
  if (sources.cameras.empty()) fail("no camera was given; name the video files, with --ego or --exo if you like");
  FoundShoot found;
  for (const CameraSource& source : distinct_files(sources.cameras)) {
    found.shoot.cameras.push_back({.view = source.view.value_or(View::kExo), .clips = {{probe_camera(source.path)}}});
    found.given_views.push_back(source.view);
  }
  if (!sources.audio.empty()) {
    found.shoot.sound = {{probe(sources.audio)}};
    if (!found.shoot.sound.front().media.audio) fail_in(sources.audio, "has no sound; give another file as --audio");
  }
  name_cameras(found.shoot.cameras);
  std::ranges::for_each(found.shoot.cameras, log_camera);
  synchronise(found.shoot, sources.sync);
  return found;
}

const Camera& main_camera(const Shoot& shoot) {
  const auto wide = std::ranges::find(shoot.cameras, View::kExo, &Camera::view);
  return wide == shoot.cameras.end() ? shoot.cameras.front() : *wide;
}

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

}  // namespace sav
