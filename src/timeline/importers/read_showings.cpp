#include "timeline/importers/read_showings.h"

#include <algorithm>

#include <spdlog/spdlog.h>

#include "core/fail.h"
#include "core/files.h"
#include "core/json_file.h"
#include "timeline/exporters/edl.h"
#include "timeline/exporters/one_line.h"
#include "timeline/importers/fcpxml_bundle.h"
#include "timeline/importers/readers.h"
#include "timeline/media_files.h"

namespace sav {
namespace {

/// Shorter segments come from rounding, where two tracks cut at the same moment.
constexpr Time kShortestSegment = std::chrono::milliseconds(1) / 2;

/// A smaller change of speed only corrects drift, or conforms 29.97 frames a second to 30.
constexpr double kSlowestFast = 1.005;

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

/// The root decides between the two kinds of XML, since either may be saved as .xml.
FlatTimeline flatten_xml(const std::string& xml, FileFinder& finder) {
  if (std::ranges::count(xml, '<') > kMaxTags)
    fail("has more than {} million tags; export only the final sequence", kMaxTags / 1'000'000);
  pugi::xml_document document;
  const pugi::xml_parse_result parsed =
      document.load_buffer(xml.data(), xml.size(), pugi::parse_default, pugi::encoding_utf8);
  if (!parsed) {
    fail("line {}: is not valid XML ({}); export it again",
         1 + std::ranges::count(std::string_view(xml).substr(0, parsed.offset), '\n'), parsed.description());
  }
  if (const pugi::xml_node root = document.child("fcpxml")) return flatten_fcpxml(root, finder);
  if (const pugi::xml_node root = document.child("xmeml")) return flatten_xmeml(root, finder);
  fail("is not a timeline, since it has no <fcpxml> or <xmeml>; export as FCPXML, Final Cut Pro 7 XML or OTIO");
}

std::vector<VisibleSegment> read_segments(const fs::path& path, FrameRate edl_rate, FileFinder& finder) {
  const std::string extension = extension_of(path);
  if (extension == ".edl") return read_edl(path, edl_rate, finder);
  if (extension == ".otio") {
    const nlohmann::json json = read_json(path);
    return naming_file(path, [&] { return flatten_otio(json, finder); }).all();
  }
  if (extension != ".xml" && extension != ".fcpxml")
    fail_in(path, "is not a timeline that can be read; export it as .fcpxml, .otio, .xml (FCP7 XML) or .edl");
  const std::string text = read_text(path);
  return naming_file(path, [&] { return flatten_xml(text, finder); }).all();
}

/// Each of our picture tracks holds one camera, whether its unchosen pieces are exported as gaps or as clips.
void require_a_cut(const fs::path& timeline, const std::vector<Showing>& showings, const Shoot& shoot,
                   const FileFinder& finder) {
  const int camera = showings.front().camera;
  if (shoot.cameras.size() < 2 || std::ranges::count(showings, camera, &Showing::camera) < std::ssize(showings)) return;
  std::string message = fmt::format(
      "{}: shows only the camera \"{}\", so it looks like one track of the timeline and not the cut; export XML or "
      "OTIO with every video track on, or move the chosen clips to one track before exporting an EDL",
      timeline.string(), one_line(shoot.cameras[camera].name));
  const auto is_graphic = [](const std::string& label) { return FileReference{label}.is_overlay(); };
  if (const auto other = std::ranges::find_if_not(finder.unmatched(), is_graphic); other != finder.unmatched().end())
    message +=
        fmt::format(". If \"{:.200}\" is another of the cameras, link it to that camera's own file", one_line(*other));
  throw OneTrackError(message);
}

}  // namespace

std::vector<Showing> read_showings(const fs::path& timeline, const Shoot& shoot, FrameRate edl_rate) {
  FileFinder finder(shoot);
  // A shot that was split at a new file or for drift goes on within a frame of where it stopped.
  const Time join = edl_rate.time_of(3) / 2;
  std::vector<Showing> showings;
  Time left_out{}, last_end{};
  double last_speed = 1;
  for (const VisibleSegment& segment : read_segments(timeline_file(timeline), edl_rate, finder)) {
    const Time length = segment.record.length();
    if (length < kShortestSegment) continue;
    if (!segment.file) {
      left_out += length;
      continue;
    }
    const TimeSpan played{segment.source, segment.source_at(segment.record.end)};
    const Clip& clip = segment.file->part_at(shoot, played);
    const TimeSpan source = played.overlap({{}, clip.media.duration});
    if (source.empty() && !fits_in_file(clip, played.begin, played.length())) {
      fail_in(timeline,
              "at {} it shows {} from {} on, but that file lasts {}; check that the timeline is of this shoot",
              format_time(segment.record.begin), clip.media.path.string(), format_time(segment.source),
              format_time(clip.media.duration));
    }
    if (source.empty()) continue;
    const Showing showing{segment.file->camera, {clip.to_shoot(source.begin), clip.to_shoot(source.end)}};
    // A fast clip is rounded to whole frames of the timeline, each of which is many of the shoot's. Where its file
    // ends, it may also hold the last one.
    const bool after_fast = last_speed > kSlowestFast;
    const bool follows = !showings.empty() && segment.record.begin - last_end < (after_fast ? 2 * join : join);
    const Time jump = follows ? std::chrono::abs(showing.span.begin - showings.back().span.end) : Time::max();
    const bool is_rounding = after_fast && follows && jump < last_speed * edl_rate.time_of(1) + join &&
                             showing.span.begin > showings.back().span.begin;
    if (is_rounding) showings.back().span.end = showing.span.begin;
    if ((is_rounding || jump < join) && showings.back().camera == showing.camera) {
      showings.back().span.end = std::max(showings.back().span.end, showing.span.end);
    } else {
      showings.push_back(showing);
    }
    last_end = segment.record.end;
    last_speed = segment.speed;
  }
  if (showings.empty()) {
    const std::vector<const MediaInfo*> files = files_of(shoot);
    fail_in(timeline,
            "shows none of the shoot's files{} at their own speed{}; check that it is of this shoot, and flatten "
            "multicam clips before exporting",
            files.empty() ? "" : fmt::format(", such as {},", files.front()->path.filename().string()),
            finder.unmatched().empty() ? "" : fmt::format(", but \"{:.200}\"", one_line(*finder.unmatched().rbegin())));
  }
  require_a_cut(timeline, showings, shoot, finder);
  if (left_out > Time{}) {
    spdlog::info("{}: left out {} of black, other media and retimed clips", timeline.string(), format_time(left_out));
  }
  return showings;
}

}  // namespace sav
