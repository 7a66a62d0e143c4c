#include "timeline/exporters/edl.h"

#include <algorithm>
#include <charconv>
#include <filesystem>
#include <fstream>
#include <iterator>
#include <map>
#include <ranges>
#include <set>
#include <utility>

#include <fmt/format.h>
#include <spdlog/spdlog.h>

#include "core/files.h"
#include "core/text.h"
#include "core/unicode.h"
#include "core/wsl.h"
#include "timeline/editors.h"
#include "timeline/events.h"
#include "timeline/exporters/markers.h"
#include "timeline/exporters/one_line.h"
#include "timeline/exporters/refusals.h"
#include "timeline/media_files.h"
#include "timeline/reels.h"
#include "timeline/sound_lanes.h"
#include "timeline/timecode.h"

namespace sav {
namespace {

constexpr ptrdiff_t kMaxEvents = 999;
constexpr size_t kMaxTitleBytes = 70;

/// A file as the list refers to it.
struct Source {
  std::string reel, path;
  StartTimecode start;  ///< At the edit's rate.
};
using Sources = std::map<fs::path, Source>;

std::string title_of(const Edit& edit, size_t part, size_t parts) {
  const std::string suffix = parts > 1 ? fmt::format(" (part {} of {})", part + 1, parts) : "";
  const std::string title(trim(one_line(edit.title)));
  size_t length = std::min(title.size(), kMaxTitleBytes - suffix.size());
  while (length > 0 && (title[length] & 0xC0) == 0x80) --length;  // Not in the middle of a UTF-8 character.
  return (title.empty() ? "Untitled" : title.substr(0, length)) + suffix;
}

Sources describe_sources(const Edit& edit, const Dialect& dialect) {
  const std::map<fs::path, std::string> reels = reels_of(edit.shoot);
  Sources sources;
  for (const MediaInfo* media : files_of(edit.shoot)) {
    const MediaStart start = media_start(*media, dialect.editor.value_or(Editor::kResolve));
    std::string path = mapped_path(media->path, dialect.path_maps);
    if (is_windows_path(path)) std::ranges::replace(path, '/', '\\');
    sources[media->path] = {reels.at(media->path), one_line(path),
                            start.timecode_at(edit.rate).value_or(StartTimecode{0, edit.drop_frame})};
  }
  return sources;
}

void warn_of_limits(const std::vector<Event>& events, const Sources& sources, const Edit& edit) {
  std::set<fs::path> seen, past_midnight;
  std::map<std::string, fs::path> by_name;
  for (const Event& event : events) {
    const MediaInfo& media = event.clip->media;
    const StartTimecode& start = sources.at(media.path).start;
    if (start.frame + event.source_begin + event.finished.length() >= frames_per_day(edit.rate, start.drop_frame) &&
        past_midnight.insert(media.path).second) {
      spdlog::warn(
          "{}: its timecode passes midnight, and the EDL counts on from 24:00:00; if that fails to import, "
          "use OTIO",
          media.path.string());
    }
    if (!seen.insert(media.path).second) continue;
    if (media.video && media.video->rate != edit.rate) {
      spdlog::warn("{}: runs at {} fps, but an EDL has one rate, here {}; check its cuts after import, or use OTIO",
                   media.path.string(), format_frame_rate(media.video->rate), format_frame_rate(edit.rate));
    }
    if (const auto [other, is_new] = by_name.emplace(fold_case(media.path.filename().string()), media.path); !is_new) {
      spdlog::warn(
          "{} and {} have the same name, so an editor may link the EDL to the wrong one; use OTIO, or rename "
          "one",
          other->second.string(), media.path.string());
    }
  }
}

/// The parts of `events` that lie within `finished`.
std::vector<Event> trimmed(const std::vector<Event>& events, FrameSpan finished) {
  std::vector<Event> inside;
  for (Event event : events) {
    const FrameSpan part = event.finished.overlap(finished);
    if (part.empty()) continue;
    event.source_begin += part.begin - event.finished.begin;
    event.finished = part;
    inside.push_back(event);
  }
  return inside;
}

/// The picture's events, then those of each lane of sound.
using Lanes = std::vector<std::vector<Event>>;

/// Ranges of the finished video that each hold as many events as a list can number. They meet at picture cuts.
std::vector<FrameSpan> split_into_parts(const Lanes& lanes) {
  const std::vector<Event>& picture = lanes.front();
  const auto count_in = [](const std::vector<Event>& events, FrameSpan span) {
    return std::ranges::partition_point(events, [&](const Event& event) { return event.finished.begin < span.end; }) -
           std::ranges::partition_point(events, [&](const Event& event) { return event.finished.end <= span.begin; });
  };
  std::vector<FrameSpan> parts{picture.front().finished};
  for (const Event& event : picture | std::views::drop(1)) {
    const FrameSpan longer{parts.back().begin, event.finished.end};
    ptrdiff_t count = 0;
    for (const std::vector<Event>& lane : lanes) count += count_in(lane, longer);
    if (count <= kMaxEvents) {
      parts.back() = longer;
    } else {
      parts.push_back(event.finished);
    }
  }
  return parts;
}

std::string track_of(const Event& event, size_t lane, size_t lanes) {
  if (lane == 0) return "V";
  if (lane > 1) return fmt::format("A{}", lane);
  return channels_of(event) == 1 || lanes > 2 ? "A" : "AA";
}

/// An event, and the name of its track.
using Entry = std::pair<Event, std::string>;

/// What lies within `finished`, by start in the finished video, picture before sound.
std::vector<Entry> in_record_order(const Lanes& lanes, FrameSpan finished) {
  std::vector<Entry> entries;
  for (size_t lane = 0; lane < lanes.size(); ++lane) {
    for (const Event& event : trimmed(lanes[lane], finished))
      entries.emplace_back(event, track_of(event, lane, lanes.size()));
  }
  std::ranges::stable_sort(entries, {}, [](const Entry& entry) { return entry.first.finished.begin; });
  return entries;
}

std::string fcm_line(bool drop_frame) { return drop_frame ? "FCM: DROP FRAME\n" : "FCM: NON-DROP FRAME\n"; }

std::string locator_lines(const std::vector<Marker>& markers, FrameSpan finished, const Edit& edit) {
  std::string lines;
  for (const Marker& marker : markers_in(markers, finished)) {
    lines +=
        fmt::format("* LOC: {} {:<7} {}\n",
                    format_timecode(edit.start_frame + marker.frame, edit.rate, edit.drop_frame, Midnight::kCountOn),
                    marker.color(), one_line(marker.text()));
  }
  return lines;
}

std::string write_list(const std::string& title, const std::vector<Entry>& events, const Sources& sources,
                       const std::vector<Marker>& markers, const Edit& edit) {
  // Readers take a length as out minus in, so timecodes count on past midnight.
  const auto in_and_out = [&](int64_t in, int64_t length, bool drop_frame) {
    return format_timecode(in, edit.rate, drop_frame, Midnight::kCountOn) + " " +
           format_timecode(in + length, edit.rate, drop_frame, Midnight::kCountOn);
  };
  // The first FCM line describes the record side; a later one describes the sources that follow it.
  std::string text = fmt::format("TITLE: {}\n{}", title, fcm_line(edit.drop_frame));
  bool drop_frame = edit.drop_frame;
  const int digits = std::ssize(events) > kMaxEvents ? 6 : 3;
  int number = 0;
  for (const auto& [event, track] : events) {
    const fs::path& file = event.clip->media.path;
    const Source& source = sources.at(file);
    const int64_t length = event.finished.length();
    text += '\n';
    if (std::exchange(drop_frame, source.start.drop_frame) != source.start.drop_frame) text += fcm_line(drop_frame);
    text +=
        fmt::format("{:0{}}  {:<8} {:<5} C        {} {}\n* FROM CLIP NAME: {}\n* SOURCE FILE: {}\n", ++number, digits,
                    source.reel, track, in_and_out(source.start.frame + event.source_begin, length, drop_frame),
                    in_and_out(edit.start_frame + event.finished.begin, length, edit.drop_frame),
                    one_line(file.filename().string()), source.path);
    if (event.camera >= 0) text += locator_lines(markers, event.finished, edit);
  }
  return text;
}

}  // namespace

std::vector<std::string> to_edl(const Edit& edit, const Dialect& dialect) {
  Lanes lanes{joined(picture_events(edit))};
  const std::string remedy =
      fmt::format("write {} instead", dialect.editor ? editor_info(*dialect.editor).best_extension : ".xml or .fcpxml");
  refuse_transforms(edit, "an EDL", remedy);
  refuse_speeds(edit, "an EDL", remedy);
  for (const SoundLane& lane : heard_lanes(edit)) lanes.push_back(sound_events(edit, lane));
  const std::vector<Marker> markers = markers_of(edit, dialect.mark_below);
  const Sources sources = describe_sources(edit, dialect);
  std::vector<Event> all;
  for (const std::vector<Event>& lane : lanes) all.insert(all.end(), lane.begin(), lane.end());
  warn_of_limits(all, sources, edit);
  warn_of_lost_mix(edit.shoot, "an EDL");

  const std::vector<FrameSpan> parts =
      dialect.wide_edl ? std::vector<FrameSpan>{{0, edit.frame_count()}} : split_into_parts(lanes);
  std::vector<std::string> lists;
  for (size_t part = 0; part < parts.size(); ++part) {
    const std::vector<Entry> events = in_record_order(lanes, parts[part]);
    lists.push_back(write_list(title_of(edit, part, parts.size()), events, sources, markers, edit));
  }
  return lists;
}

std::vector<TimelineFile> to_edl_files(const Edit& edit, const Dialect& dialect, const fs::path& path) {
  std::vector<TimelineFile> files;
  for (std::string& list : to_edl(edit, dialect))
    files.push_back({edl_part_path(path, files.size() + 1), std::move(list)});
  spdlog::info("{}: an EDL does not state its frame rate; import it at {} fps", path.string(),
               format_frame_rate(edit.rate));
  return files;
}

std::vector<fs::path> earlier_edl_parts(const fs::path& path) {
  constexpr int kHeadBytes = 512;  // They hold the title.
  std::vector<fs::path> parts;
  std::error_code absent;
  for (const fs::directory_entry& entry : fs::directory_iterator(fs::absolute(path).parent_path(), absent)) {
    const std::string suffix = entry.path().stem().extension();
    size_t number = 0;
    if (!suffix.empty()) std::from_chars(suffix.data() + 1, suffix.data() + suffix.size(), number);
    const fs::path part = edl_part_path(path, number);
    if (number < 2 || part.filename() != entry.path().filename() || !entry.is_regular_file(absent)) continue;
    std::string head(kHeadBytes, '\0');
    std::ifstream(part).read(head.data(), kHeadBytes);
    if (head.find(fmt::format(" (part {} of ", number)) != std::string::npos) parts.push_back(part);
  }
  return parts;
}

fs::path edl_part_path(fs::path first, size_t number) {
  if (number > 1) first.replace_extension(fmt::format(".{}{}", number, first.extension().string()));
  return first;
}

}  // namespace sav
