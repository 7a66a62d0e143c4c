#include "ingest/device_clips.h"

#include <algorithm>

#include <fmt/format.h>

namespace sav {
namespace {

using namespace std::chrono_literals;

/// Some cameras lose a few frames when they split a file. A cut away and back would be more jarring than a held
/// picture.
constexpr Time kLongestBridge = 200ms;

/// From the first moment at which anything is heard in the recording to the last, on its own clock.
TimeSpan audible_span(const Recording& recording) {
  constexpr Time kMargin = 400ms;
  TimeSpan all{{}, recording.length()};
  for (const TrackLevels& track : recording.tracks) {
    const TimeSpan whole{track.begin, track.begin + std::ssize(track.levels) * kLevelHop};
    for (int64_t hop = 0; hop < std::ssize(track.active); ++hop) {
      const Time time = track.begin + hop * kLevelHop;
      if (!track.active[hop] || (time >= Time{} && time < recording.length())) continue;
      const TimeSpan heard = whole.overlap({time - kMargin, time + kMargin});
      all = {std::min(all.begin, heard.begin), std::max(all.end, heard.end)};
    }
  }
  return all;
}

}  // namespace

std::vector<Clip> camera_clips(const Device& camera) {
  std::vector<Clip> clips;
  for (const Recording* recording : synced_recordings(camera)) {
    for (Clip& clip : place_clips(recording->files, *recording->alignment)) {
      const Time gap = clips.empty() ? kMaxTime : clip.span().begin - clips.back().span().end;
      if (gap > 1ms && gap <= kLongestBridge)
        clips.back() = with_span(clips.back(), {clips.back().span().begin, clip.span().begin});
      clips.push_back(std::move(clip));
    }
  }
  return clips;
}

void hold_frames_under_sound(const std::vector<Device>& devices, std::vector<SyncedCamera>& cameras) {
  constexpr Time kLeastHold = 250ms;
  std::vector<TimeSpan> rolling;
  for (const SyncedCamera& camera : cameras) {
    for (const Clip& clip : camera.clips) rolling.push_back(clip.span());
  }
  const auto hold = [&](Clip& clip, TimeSpan wanted, bool before) {
    if (wanted.length() < kLeastHold) return;
    const TimeSpans unseen = without({wanted}, union_of(rolling));
    if (unseen.empty()) return;
    const TimeSpan held = before ? unseen.back() : unseen.front(), span = clip.span();
    if (held.length() < kLeastHold || (before ? held.end != span.begin : held.begin != span.end)) return;
    clip = with_span(clip, {std::min(held.begin, span.begin), std::max(held.end, span.end)});
    rolling.push_back(held);
  };
  for (const Device& device : devices) {
    const auto camera = std::ranges::find(cameras, device.name, &SyncedCamera::name);
    if (!device.is_camera || camera == cameras.end()) continue;
    const auto path_of = [](const Clip& clip) { return clip.media.path; };
    for (const Recording* recording : synced_recordings(device)) {
      const TimeSpan sound = audible_span(*recording);
      const auto first = std::ranges::find(camera->clips, recording->first().path, path_of);
      const auto last =
          std::ranges::find(camera->clips.rbegin(), camera->clips.rend(), recording->files.back().media.path, path_of);
      if (first != camera->clips.end())
        hold(*first, {recording->alignment->at(sound.begin), first->span().begin}, true);
      if (last != camera->clips.rend()) hold(*last, {last->span().end, recording->alignment->at(sound.end)}, false);
    }
  }
}

std::vector<Recorder> recorders_of(const Device& device) {
  std::vector<Recorder> recorders;
  for (const Recording* recording : synced_recordings(device)) {
    for (int input = 0; input < recording->inputs(); ++input) {
      const std::vector<Clip> clips = place_clips(recording->input(input), *recording->alignment);
      if (clips.empty()) continue;
      auto free = std::ranges::find_if(recorders, [&](const Recorder& recorder) {
        return recorder.clips.back().span().end <= clips.front().span().begin + 1ms;
      });
      if (free == recorders.end()) free = recorders.insert(free, {device.name});
      free->clips.insert(free->clips.end(), clips.begin(), clips.end());
    }
  }
  for (size_t i = 0; recorders.size() > 1 && i < recorders.size(); ++i) recorders[i].name += fmt::format(" {}", i + 1);
  return recorders;
}

}  // namespace sav
