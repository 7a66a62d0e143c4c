#include "timeline/showings.h"

#include <algorithm>

#include <spdlog/spdlog.h>

#include "core/fail.h"
#include "core/files.h"
#include "core/json_file.h"
#include "timeline/edl.h"
#include "timeline/import/readers.h"
#include "timeline/media_files.h"
#include "timeline/one_line.h"

namespace sav {
namespace {

/// Shorter stretches come from rounding, where two tracks cut at the same moment.
constexpr Time kSliver = std::chrono::milliseconds(1) / 2;

constexpr int64_t kMaxTags = 20'000'000;

/// Puts the file's name before any Error from `read`.
template <class Read>
auto reading(const fs::path& file, const Read& read) {
  try {
    return read();
  } catch (const Error& error) {
    fail_in(file, "{}", one_line(error.what()));
  }
}

std::vector<SeenStretch> read_edl(const fs::path& first, FrameRate rate, FileFinder& finder) {
  std::vector<SeenStretch> stretches;
  for (int part = 1, count = 1; part <= count; ++part) {
    const fs::path path = edl_part_path(first, part);
    if (part > 1 && !fs::exists(path)) {
      fail_in(path, "is missing, though {} is part 1 of {}; put it there, or take \"(part 1 of {})\" out of the title",
              first.string(), count, count);
    }
    const std::string text = read_text(path);
    const Edl edl = reading(path, [&] { return parse_edl(text, rate); });
    if (part == 1) count = edl.part_count;
    const Picture picture = reading(path, [&] { return edl_picture(edl.events, rate, finder); });
    std::ranges::copy(picture.all(), std::back_inserter(stretches));
  }
  return stretches;
}

std::vector<SeenStretch> read_stretches(const fs::path& path, FrameRate edl_rate, FileFinder& finder) {
  const std::string extension = extension_of(path);
  if (extension == ".edl") return read_edl(path, edl_rate, finder);
  if (extension == ".otio") {
    const nlohmann::json json = read_json(path);
    return reading(path, [&] { return otio_picture(json, finder); }).all();
  }
  if (extension != ".xml")
    fail_in(path, "is not a timeline that can be read; export it as .otio, .xml (FCP7 XML) or .edl");
  const std::string text = read_text(path);
  if (std::ranges::count(text, '<') > kMaxTags) {
    fail_in(path, "has more than {} million tags; export only the final sequence", kMaxTags / 1'000'000);
  }
  return reading(path, [&] { return xmeml_picture(text, finder); }).all();
}

}  // namespace

std::vector<Showing> read_showings(const fs::path& timeline, const Shoot& shoot, FrameRate edl_rate) {
  FileFinder finder(shoot);
  // A shot that was split at a new file or for drift goes on within a frame of where it stopped.
  const Time join = edl_rate.time_of(3) / 2;
  std::vector<Showing> showings;
  Time left_out{}, last_end{};
  for (const SeenStretch& stretch : read_stretches(timeline, edl_rate, finder)) {
    const Time length = stretch.record.length();
    if (length < kSliver) continue;
    if (!stretch.file) {
      left_out += length;
      continue;
    }
    const Clip& clip = stretch.file->part_at(shoot, {stretch.source, stretch.source + length});
    const TimeSpan source = TimeSpan{stretch.source, stretch.source + length}.overlap({{}, clip.media.duration});
    if (source.empty() && !holds(clip, stretch.source, length)) {
      fail_in(timeline,
              "at {} it shows {} from {} on, but that file lasts {}; check that the timeline is of this shoot",
              format_time(stretch.record.begin), clip.media.path.string(), format_time(stretch.source),
              format_time(clip.media.duration));
    }
    if (source.empty()) continue;
    const Showing showing{stretch.file->camera, {clip.to_shoot(source.begin), clip.to_shoot(source.end)}};
    if (!showings.empty() && showings.back().camera == showing.camera && stretch.record.begin - last_end < join &&
        std::chrono::abs(showing.span.begin - showings.back().span.end) < join) {
      showings.back().span.end = std::max(showings.back().span.end, showing.span.end);
    } else {
      showings.push_back(showing);
    }
    last_end = stretch.record.end;
  }
  if (showings.empty()) {
    const std::vector<const MediaInfo*> files = files_of(shoot);
    fail_in(timeline,
            "shows none of the shoot's files{} at their own speed{}; check that it is of this shoot, and flatten "
            "multicam clips before exporting",
            files.empty() ? "" : fmt::format(", such as {},", files.front()->path.filename().string()),
            finder.strangers().empty() ? "" : fmt::format(", but \"{:.200}\"", one_line(*finder.strangers().rbegin())));
  }
  if (left_out > Time{}) {
    spdlog::info("{}: left out {} of black, other media and retimed clips", timeline.string(), format_time(left_out));
  }
  return showings;
}

}  // namespace sav
