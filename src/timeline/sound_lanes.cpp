#include "timeline/sound_lanes.h"

#include <algorithm>
#include <map>
#include <numeric>
#include <set>

#include <fmt/format.h>

#include "timeline/placement.h"

namespace sav {
namespace {

/// For each stream of each file, how long its average channel is heard.
using HeardTimes = std::map<std::pair<std::filesystem::path, int>, Time>;

HeardTimes heard_times(const Shoot& shoot) {
  HeardTimes times;
  for (const Clip& clip : shoot.sound) {
    const SoundTrack track = shoot.heard_of(clip);
    const int shares = track.channel ? clip.media.sound_stream(track.stream).channels : 1;
    times[{clip.media.path, track.stream}] += clip.used().length() / shares;
  }
  return times;
}

void add_muted_lanes(const std::string& device, const std::vector<Clip>& clips, bool is_camera, HeardTimes& heard,
                     std::vector<SoundLane>& lanes) {
  constexpr Time kSlack = std::chrono::milliseconds(250);
  int streams = 0;
  for (const Clip& clip : clips) streams = std::max(streams, clip.media.sound_streams());
  for (int stream = 0; stream < streams; ++stream) {
    SoundLane lane{streams > 1 ? fmt::format("{} {}", device, stream + 1) : device, {}, true, stream, is_camera};
    for (const Clip& clip : clips) {
      if (stream < clip.media.sound_streams()) lane.clips.push_back(&clip);
    }
    const auto is_heard = [&](const Clip* clip) {
      return heard[{clip->media.path, stream}] + kSlack >= clip->used().length();
    };
    if (!std::ranges::all_of(lane.clips, is_heard)) lanes.push_back(std::move(lane));
  }
}

}  // namespace

std::vector<SoundLane> heard_lanes(const Edit& edit) {
  std::vector<SoundLane> lanes;
  for (const Clip& clip : edit.shoot.sound) {
    auto lane = std::ranges::find_if(lanes, [&](const SoundLane& known) {
      return known.clips.back()->span().end <= clip.span().begin + edit.rate.time_of(1);
    });
    if (lane == lanes.end()) {
      lane = lanes.insert(lane, {lanes.empty() ? "Sound" : fmt::format("Sound {}", lanes.size() + 1)});
    }
    lane->clips.push_back(&clip);
  }
  return lanes;
}

std::vector<SoundLane> sound_lanes(const Edit& edit) {
  std::vector<SoundLane> lanes = heard_lanes(edit);
  HeardTimes heard = heard_times(edit.shoot);
  for (const Recorder& recorder : edit.shoot.recorders)
    add_muted_lanes(recorder.name, recorder.clips, false, heard, lanes);
  for (const Camera& camera : edit.shoot.cameras) add_muted_lanes(camera.name, camera.clips, true, heard, lanes);
  return lanes;
}

std::vector<Event> synced_events(const Edit& edit, const SoundLane& lane) {
  std::set<int64_t> jumps;
  for (const Shot& run : unbroken_runs(edit)) jumps.insert(run.shoot.begin);
  std::vector<Event> events;
  for (const Placement& placement : place(lane.clips, edit.rate)) {
    const SoundTrack track = lane.muted ? SoundTrack{lane.stream} : edit.shoot.heard_of(*placement.clip);
    for (int64_t begin = placement.frames.begin, end = 0; begin < placement.frames.end; begin = end) {
      const auto jump = jumps.upper_bound(begin);
      end = jump == jumps.end() ? placement.frames.end : std::min(*jump, placement.frames.end);
      const int64_t source = placement.nearest_source(begin);
      if (source < 0) {
        end = std::min(end, begin - source);
      } else if (source < placement.media_frames) {
        if (lane.muted) end = placement.in_step_until(begin, end);
        const FrameSpan frames{begin, std::min(end, begin + placement.media_frames - source)};
        events.push_back({placement.clip, -1, 0, source, frames, track});
      }
    }
  }
  return joined(events);
}

std::vector<Event> sound_events(const Edit& edit, const SoundLane& lane) {
  const std::vector<Event> synced = synced_events(edit, lane);
  const auto end_of = [](const auto& item) { return item.finished.end; };
  std::vector<Event> events;
  for (const Shot& run : unbroken_runs(edit)) {
    auto next = std::ranges::upper_bound(synced, run.shoot.begin, {}, end_of);
    for (; next != synced.end() && next->finished.begin < run.shoot.end; ++next) {
      const FrameSpan finished = finished_frames(run, next->finished);
      if (finished.empty()) continue;
      Event& event = events.emplace_back(*next);
      event.source_begin += shoot_frame_at(run, finished.begin) - next->finished.begin;
      event.finished = finished;
      event.speed = run.speed;
      event.shot = std::ranges::upper_bound(edit.shots, event.finished.begin, {}, end_of) - edit.shots.begin();
    }
  }
  return events;
}

int channels_of(const Event& event) {
  return event.track.channel ? 1 : event.clip->media.sound_stream(event.track.stream).channels;
}

std::vector<int> streams_in_file_order(const MediaInfo& media) {
  std::vector<int> streams(media.sound_streams());
  std::iota(streams.begin(), streams.end(), 0);
  std::ranges::stable_sort(streams, {}, [&](int stream) { return media.sound_stream(stream).stream_index; });
  return streams;
}

std::string describe_track(const MediaInfo& media, SoundTrack track) {
  const std::vector<int> streams = streams_in_file_order(media);
  std::string text;
  if (streams.size() > 1)
    text = fmt::format("stream {}", std::ranges::find(streams, track.stream) - streams.begin() + 1);
  if (track.channel && media.sound_stream(track.stream).channels > 1) {
    text += fmt::format("{}channel {}", text.empty() ? "" : ", ", *track.channel + 1);
  }
  return text;
}

}  // namespace sav
