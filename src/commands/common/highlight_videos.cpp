#include "commands/common/highlight_videos.h"

#include <algorithm>
#include <array>
#include <cmath>

#include <spdlog/spdlog.h>

#include "core/fail.h"
#include "core/interrupt.h"
#include "core/text.h"
#include "media/probe/probe.h"

namespace sav {
namespace {

HighlightFile open_video(const HighlightVideo& video) {
  const MediaInfo media = probe(video.path);
  if (!media.video) fail_in(video.path, "has no picture");
  if (video.has_labels() && std::ranges::count(highlights_of(video.labels.scores), true) == 0) {
    fail_in(video.path, "its labels rank no part above the rest");
  }
  return {&video, media};
}

bool has_other_length(const HighlightFile& video) {
  const double frames = to_seconds(video.media.duration) * video.media.video->rate.fps();
  return video.listed->has_labels() && std::abs(std::ssize(video.listed->labels.scores) / frames - 1) > 0.02;
}

/// Labels that count other frames than the file has fit it only if they were made on a copy at another rate.
void require_whole_copy(const HighlightFile& video) {
  constexpr std::array kUsualRates{1, 2, 3, 4, 5, 6, 8, 10, 12, 15, 20, 24, 25, 30, 48, 50, 60, 100, 120};
  const int64_t frames = std::ssize(video.listed->labels.scores);
  const double rate = frames / to_seconds(video.media.duration);
  if (std::ranges::any_of(kUsualRates, [&](int usual) { return std::abs(rate / usual - 1) < 0.01; })) return;
  fail_in(video.media.path, "lasts {}, and its labels' {} fit that at no usual rate, so it is a trimmed or longer copy",
          format_time(video.media.duration), counted(frames, "frame"));
}

}  // namespace

std::vector<HighlightFile> open_videos(const HighlightSet& set,
                                       const std::function<bool(const HighlightVideo&)>& wanted) {
  std::vector<HighlightFile> present;
  std::vector<std::string> missing, stretched;
  for (const HighlightVideo& video : set.videos) {
    throw_if_interrupted();
    if (!wanted(video)) continue;
    if (video.path.empty()) {
      missing.push_back(video.name);
      continue;
    }
    try {
      HighlightFile opened = open_video(video);
      if (set.follows_frames && has_other_length(opened)) {
        require_whole_copy(opened);
        stretched.push_back(video.name);
      }
      present.push_back(std::move(opened));
    } catch (const Error& error) {
      spdlog::warn("{}; going on without it", error.what());
    }
  }
  if (!missing.empty()) {
    spdlog::warn("{}: going on without {} not on disk, such as {}", set.name, counted(std::ssize(missing), "video"),
                 missing.front());
  }
  if (!stretched.empty()) {
    spdlog::info("{}: the labels of {}, such as {}, were made at another frame rate, and are stretched to fit",
                 set.name, counted(std::ssize(stretched), "video"), stretched.front());
  }
  return present;
}

}  // namespace sav
