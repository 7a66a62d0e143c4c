#include "ingest/sync.h"

#include <algorithm>

#include <spdlog/spdlog.h>

#include "core/fail.h"
#include "timeline/timecode.h"

namespace sav {
namespace {

std::vector<Clip*> clips_of(Shoot& shoot) {
  std::vector<Clip*> clips;
  for (Camera& camera : shoot.cameras) {
    for (Clip& clip : camera.clips) clips.push_back(&clip);
  }
  for (Clip& clip : shoot.sound) clips.push_back(&clip);
  return clips;
}

void require_equal_lengths(const std::vector<Clip*>& clips) {
  const auto [shortest, longest] =
      std::ranges::minmax(clips, {}, [](const Clip* clip) { return clip->media.duration; });
  if (longest->media.duration - shortest->media.duration > kEqualLengths) {
    fail(
        "{} lasts {} but {} lasts {}, so they may not be in sync; pass --sync none if all files start at the same "
        "instant, or --sync timecode if the cameras were jammed",
        shortest->media.path.string(), format_time(shortest->media.duration), longest->media.path.string(),
        format_time(longest->media.duration));
  }
  if (clips.size() > 1) spdlog::info("The files are equally long, so they are taken as already in sync");
}

void place_by_timecode(const std::vector<Clip*>& clips) {
  for (Clip* clip : clips) {
    const std::optional<VideoInfo>& video = clip->media.video;
    if (!video || !video->timecode) {
      fail_in(clip->media.path, "has no timecode; trim the files to start together, and pass --sync none");
    }
    clip->offset = video->rate.time_of(video->timecode->frame);
  }
  const Time latest = std::ranges::max(clips, {}, &Clip::offset)->offset;
  for (Clip* clip : clips) {
    const VideoInfo& video = *clip->media.video;
    const Time day = video.rate.time_of(frames_per_day(video.rate, video.timecode->drop_frame));
    if (latest - clip->offset > day / 2) clip->offset += day;  // It began after midnight.
  }
  const Time earliest = std::ranges::min(clips, {}, &Clip::offset)->offset;
  for (Clip* clip : clips) {
    clip->offset -= earliest;
    spdlog::info("By timecode, {} starts at {}", clip->media.path.filename().string(), format_time(clip->offset));
  }
}

}  // namespace

void synchronise(Shoot& shoot, Sync method) {
  if (method == Sync::kAuto) require_equal_lengths(clips_of(shoot));
  if (method == Sync::kTimecode) place_by_timecode(clips_of(shoot));
}

}  // namespace sav
