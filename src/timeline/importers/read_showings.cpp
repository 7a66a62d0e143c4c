#include "timeline/importers/read_showings.h"

#include <algorithm>

#include <spdlog/spdlog.h>

#include "core/fail.h"
#include "core/files.h"
#include "core/json_file.h"
#include "timeline/exporters/edl.h"
#include "timeline/exporters/one_line.h"
#include "timeline/importers/readers.h"
#include "timeline/media_files.h"

namespace sav {
namespace {

/// Shorter segments come from rounding, where two tracks cut at the same moment.
constexpr Time kShortestSegment = std::chrono::milliseconds(1) / 2;

constexpr int64_t kMaxTags = 20'000'000;

/// Puts the file's name before any Error from `read`.
template <class Read>
auto naming_file(const fs::path& file, const Read& read) {
  try {
    return read();
  } catch (const Error& error) {
    fail_in(file, "{}", one_line(error.what()));
  }
}

std::vector<VisibleSegment> read_edl(const fs::path& first, FrameRate rate, FileFinder& finder) {
  std::vector<VisibleSegment> segments;
  for (int part = 1, count = 1; part <= count; ++part) {
    const fs::path path = edl_part_path(first, part);
    if (part > 1 && !fs::exists(path)) {
      fail_in(path, "is missing, though {} is part 1 of {}; put it there, or take \"(part 1 of {})\" out of the title",
              first.string(), count, count);
    }
    const std::string text = read_text(path);
    const Edl edl = naming_file(path, [&] { return parse_edl(text, rate); });
    if (part == 1) count = edl.part_count;
    const FlatTimeline flat = naming_file(path, [&] { return flatten_edl(edl.events, rate, finder); });
    std::ranges::copy(flat.all(), std::back_inserter(segments));
  }
  return segments;
}

std::vector<VisibleSegment> read_segments(const fs::path& path, FrameRate edl_rate, FileFinder& finder) {
  const std::string extension = extension_of(path);
  if (extension == ".edl") return read_edl(path, edl_rate, finder);
  if (extension == ".otio") {
    const nlohmann::json json = read_json(path);
    return naming_file(path, [&] { return flatten_otio(json, finder); }).all();
  }
  if (extension != ".xml")
    fail_in(path, "is not a timeline that can be read; export it as .otio, .xml (FCP7 XML) or .edl");
  const std::string text = read_text(path);
  if (std::ranges::count(text, '<') > kMaxTags) {
    fail_in(path, "has more than {} million tags; export only the final sequence", kMaxTags / 1'000'000);
  }
  return naming_file(path, [&] { return flatten_xmeml(text, finder); }).all();
}

}  // namespace

std::vector<Showing> read_showings(const fs::path& timeline, const Shoot& shoot, FrameRate edl_rate) {
  FileFinder finder(shoot);
  // A shot that was split at a new file or for drift goes on within a frame of where it stopped.
  const Time join = edl_rate.time_of(3) / 2;
  std::vector<Showing> showings;
  Time left_out{}, last_end{};
  for (const VisibleSegment& segment : read_segments(timeline, edl_rate, finder)) {
    const Time length = segment.record.length();
    if (length < kShortestSegment) continue;
    if (!segment.file) {
      left_out += length;
      continue;
    }
    const Clip& clip = segment.file->part_at(shoot, {segment.source, segment.source + length});
    const TimeSpan source = TimeSpan{segment.source, segment.source + length}.overlap({{}, clip.media.duration});
    if (source.empty() && !fits_in_file(clip, segment.source, length)) {
      fail_in(timeline,
              "at {} it shows {} from {} on, but that file lasts {}; check that the timeline is of this shoot",
              format_time(segment.record.begin), clip.media.path.string(), format_time(segment.source),
              format_time(clip.media.duration));
    }
    if (source.empty()) continue;
    const Showing showing{segment.file->camera, {clip.to_shoot(source.begin), clip.to_shoot(source.end)}};
    if (!showings.empty() && showings.back().camera == showing.camera && segment.record.begin - last_end < join &&
        std::chrono::abs(showing.span.begin - showings.back().span.end) < join) {
      showings.back().span.end = std::max(showings.back().span.end, showing.span.end);
    } else {
      showings.push_back(showing);
    }
    last_end = segment.record.end;
  }
  if (showings.empty()) {
    const std::vector<const MediaInfo*> files = files_of(shoot);
    fail_in(timeline,
            "shows none of the shoot's files{} at their own speed{}; check that it is of this shoot, and flatten "
            "multicam clips before exporting",
            files.empty() ? "" : fmt::format(", such as {},", files.front()->path.filename().string()),
            finder.unmatched().empty() ? "" : fmt::format(", but \"{:.200}\"", one_line(*finder.unmatched().rbegin())));
  }
  if (left_out > Time{}) {
    spdlog::info("{}: left out {} of black, other media and retimed clips", timeline.string(), format_time(left_out));
  }
  return showings;
}

}  // namespace sav
