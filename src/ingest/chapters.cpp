#include "ingest/chapters.h"

#include <cmath>
#include <tuple>

#include <spdlog/spdlog.h>

#include "core/files.h"
#include "core/text.h"

namespace sav {
namespace {

std::optional<GoProName> chapter_of(const MediaInfo& media) {
  return media.video ? parse_gopro_name(media.path) : std::nullopt;
}

/// Whether a recorder began `next` with the sample after the last of `file`.
bool continues(const MediaInfo& file, const MediaInfo& next) {
  constexpr double kDay = 86400, kSlack = 0.001;  // Seconds.
  if (!file.audio || !next.audio || !file.audio->start_sample || !next.audio->start_sample) return false;
  if (file.audio->sample_rate != next.audio->sample_rate) return false;
  const double later =
      static_cast<double>(*next.audio->start_sample - *file.audio->start_sample) / file.audio->sample_rate;
  return std::abs(std::remainder(later - to_seconds(file.duration), kDay)) < kSlack;
}

void warn_of_hole(const MediaInfo& after, int first_missing, int missing) {
  const std::string chapters = missing == 1
                                   ? fmt::format("chapter {} is", first_missing)
                                   : fmt::format("chapters {} to {} are", first_missing, first_missing + missing - 1);
  spdlog::warn("{}: {} missing before it, which leaves a hole in the recording; copy the whole card to close it",
               after.path.string(), chapters);
}

}  // namespace

std::optional<GoProName> parse_gopro_name(const fs::path& file) {
  const std::string stem = to_lower(file.stem().string());
  const auto digits_from = [&](size_t at) { return stem.find_first_not_of("0123456789", at) == std::string::npos; };
  if (stem.size() != 8 || !digits_from(4) || extension_of(file) != ".mp4") return std::nullopt;
  const int recording = std::stoi(stem.substr(4));
  if (stem.starts_with("gopr")) return GoProName{recording, 1};
  if (!digits_from(2)) return std::nullopt;
  const int chapter = std::stoi(stem.substr(2, 2));
  if (stem.starts_with("gp")) return GoProName{recording, chapter + 1};
  if (stem.starts_with("gx") || stem.starts_with("gh")) return GoProName{recording, chapter};
  return std::nullopt;
}

std::vector<DeviceRecording> join_chapters(std::vector<MediaInfo> files) {
  std::ranges::stable_sort(files, {}, [](const MediaInfo& media) {
    const GoProName name = chapter_of(media).value_or(GoProName{-1});
    return std::tuple(name.recording, name.chapter);
  });
  std::vector<DeviceRecording> recordings;
  std::optional<GoProName> previous;
  for (const MediaInfo& media : files) {
    const std::optional<GoProName> name = chapter_of(media);
    const int expected = name && previous && previous->recording == name->recording ? previous->chapter + 1 : 1;
    previous = name;
    auto joined = std::ranges::find_if(
        recordings, [&](const DeviceRecording& r) { return continues(r.files.back().media, media); });
    if (name && expected > 1 && name->chapter == expected) joined = std::prev(recordings.end());
    if (joined != recordings.end()) {
      joined->files.push_back({media, joined->length()});
      continue;
    }
    const int missing = name ? std::max(0, name->chapter - expected) : 0;
    if (missing > 0) warn_of_hole(media, expected, missing);
    recordings.push_back({.files = {{media}}, .chapters_missing = expected > 1 ? missing : 0});
  }
  return recordings;
}

}  // namespace sav
