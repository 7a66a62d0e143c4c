#include "ingest/joins.h"

#include <algorithm>

#include "core/fail.h"
#include "ingest/adjustments.h"
#include "ingest/follow_on.h"
#include "ingest/sound_search.h"
#include "ingest/sound_sync.h"

namespace sav {
namespace {

using namespace std::chrono_literals;

/// Two recordings that end and begin closer than this were split without a break, and the rest is error of measurement.
constexpr Time kLeastGap = 12ms;
/// Some cameras lose a few frames when they split a file. A cut away and back would be more jarring than a held
/// picture.
constexpr Time kLongestBridge = 200ms;

template <class AnyDevice>
auto in_order_of_time(AnyDevice& device) {
  std::vector<decltype(device.recordings.data())> recordings;
  for (auto& recording : device.recordings) {
    if (recording.place) recordings.push_back(&recording);
  }
  std::ranges::stable_sort(recordings, {}, [](const DeviceRecording* recording) { return recording->place->offset; });
  return recordings;
}

/// From the first moment at which anything is heard in the recording to the last, on its own clock.
TimeSpan sounding(const DeviceRecording& recording) {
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

void close_joins(Device& device) {
  const DeviceRecording* previous = nullptr;
  for (DeviceRecording* recording : in_order_of_time(device)) {
    Place& place = *recording->place;
    const Time overlap = previous != nullptr ? previous->span().end - place.offset : -kMaxTime;
    if (overlap > from_seconds(kMaxRepeat) || overlap >= recording->length()) {
      if (!device.is_camera) continue;
      fail(
          "{} starts {:.3f} s before {} ends, so they are not from one device; name each device's files by themselves, "
          "or pass {}, or {}",
          recording->first().path.string(), to_seconds(overlap), previous->files.back().media.path.string(),
          skip_option(*recording), offset_option(*recording, "SECONDS"));
    }
    if (overlap > -kContradiction) {
      const std::optional<Time> stamped = start_by_timecode(*previous, *recording);
      const bool follows_on =
          abs(overlap) < (stamped && abs(*stamped - previous->length()) < kLeastGap ? kContradiction : kLeastGap);
      if (follows_on) place.offset += overlap;
      if (follows_on || overlap > Time{})
        place.repeated = follows_on ? Time{} : from_seconds(to_seconds(overlap) / place.rate);
    }
    previous = recording;
  }
}

std::vector<Clip> camera_clips(const Device& camera) {
  std::vector<Clip> clips;
  for (const DeviceRecording* recording : in_order_of_time(camera)) {
    for (Clip& clip : placed(recording->files, *recording->place)) {
      const Time gap = clips.empty() ? kMaxTime : clip.span().begin - clips.back().span().end;
      if (gap > 1ms && gap <= kLongestBridge)
        clips.back() = with_span(clips.back(), {clips.back().span().begin, clip.span().begin});
      clips.push_back(std::move(clip));
    }
  }
  return clips;
}

void hold_frames_under_sound(const std::vector<Device>& devices, std::vector<Camera>& cameras) {
  constexpr Time kLeastHold = 250ms;
  std::vector<TimeSpan> rolling;
  for (const Camera& camera : cameras) {
    for (const Clip& clip : camera.clips) rolling.push_back(clip.span());
  }
  const auto hold = [&](Clip& clip, TimeSpan wanted, bool before) {
    if (wanted.length() < kLeastHold) return;
    const TimeSpans unseen = without({wanted}, united(rolling));
    if (unseen.empty()) return;
    const TimeSpan held = before ? unseen.back() : unseen.front(), span = clip.span();
    if (held.length() < kLeastHold || (before ? held.end != span.begin : held.begin != span.end)) return;
    clip = with_span(clip, {std::min(held.begin, span.begin), std::max(held.end, span.end)});
    rolling.push_back(held);
  };
  for (const Device& device : devices) {
    const auto camera = std::ranges::find(cameras, device.name, &Camera::name);
    if (!device.is_camera || camera == cameras.end()) continue;
    const auto path_of = [](const Clip& clip) { return clip.media.path; };
    for (const DeviceRecording* recording : in_order_of_time(device)) {
      const TimeSpan sound = sounding(*recording);
      const auto first = std::ranges::find(camera->clips, recording->first().path, path_of);
      const auto last =
          std::ranges::find(camera->clips.rbegin(), camera->clips.rend(), recording->files.back().media.path, path_of);
      if (first != camera->clips.end()) hold(*first, {recording->place->at(sound.begin), first->span().begin}, true);
      if (last != camera->clips.rend()) hold(*last, {last->span().end, recording->place->at(sound.end)}, false);
    }
  }
}

std::vector<Recorder> recorders_of(const Device& device) {
  std::vector<Recorder> recorders;
  for (const DeviceRecording* recording : in_order_of_time(device)) {
    for (int input = 0; input < recording->inputs(); ++input) {
      const std::vector<Clip> clips = placed(recording->input(input), *recording->place);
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
