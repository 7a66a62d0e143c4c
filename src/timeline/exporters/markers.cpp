#include "timeline/exporters/markers.h"

#include <algorithm>
#include <set>

#include <fmt/ranges.h>

#include "core/text.h"
#include "timeline/shot_clock.h"

namespace sav {
namespace {

/// Minutes of speech can be left out at one cut, and a marker is read at a glance.
constexpr size_t kMaxQuotedBytes = 400;

std::string in_quotes(std::string words) {
  if (words.size() > kMaxQuotedBytes) {
    size_t length = kMaxQuotedBytes;
    while (length > 0 && (words[length] & 0xC0) == 0x80) --length;  // Not in the middle of a UTF-8 character.
    words = words.substr(0, length) + "...";
  }
  return words.empty() ? "" : '"' + words + '"';
}

/// `skipped` runs backwards where time is repeated.
Marker jump_marker(FrameSpan skipped, int64_t frame, const Edit& edit) {
  const int64_t frames = std::abs(skipped.length());
  const double seconds = to_seconds(edit.rate.time_of(frames));
  const std::string length = seconds < 1 ? counted(frames, "frame") : fmt::format("{:.1f} s", seconds);
  if (skipped.length() < 0) return {frame, Marker::Kind::kJump, "Goes back " + length};
  std::vector<std::string> reasons, words;
  for (const NotedRange& range : edit.removed) {
    if (range.shoot.overlap(skipped).empty()) continue;
    if (!range.reason.empty() && std::ranges::count(reasons, range.reason) == 0) reasons.push_back(range.reason);
    // The parts of one removal all have its words.
    if (!range.text.empty() && (words.empty() || words.back() != range.text)) words.push_back(range.text);
  }
  return {frame, Marker::Kind::kJump,
          length + " left out" + (reasons.empty() ? "" : fmt::format(" ({})", fmt::join(reasons, ", "))),
          in_quotes(fmt::to_string(fmt::join(words, " ")))};
}

void add_cut_markers(std::vector<Marker>& markers, const Edit& edit, double mark_below) {
  for (size_t i = 0; i < edit.shots.size(); ++i) {
    const Shot& shot = edit.shots[i];
    const FrameSpan skipped{i == 0 ? shot.shoot.begin : edit.shots[i - 1].shoot.end, shot.shoot.begin};
    const bool doubtful = shot.confidence < mark_below, jumps = skipped.begin != skipped.end;
    if (jumps && !doubtful) markers.push_back(jump_marker(skipped, shot.finished.begin, edit));
    if (!doubtful) continue;
    Marker& marker = markers.emplace_back(
        Marker{shot.finished.begin, Marker::Kind::kToDo,
               fmt::format("Check {} ({:.0f}% sure)", edit.shoot.cameras[shot.camera].name, shot.confidence * 100),
               shot.reason});
    if (!jumps) continue;
    const Marker jump = jump_marker(skipped, marker.frame, edit);
    marker.name += ". " + jump.name;
    if (!jump.note.empty()) marker.note += (marker.note.empty() ? "Left out: " : ". Left out: ") + jump.note;
  }
}

void add_doubt_markers(std::vector<Marker>& markers, const Edit& edit) {
  for (const NotedRange& doubt : edit.doubts) {
    const auto shot = std::ranges::find_if(
        edit.shots, [&](const Shot& candidate) { return !candidate.shoot.overlap(doubt.shoot).empty(); });
    if (shot == edit.shots.end()) continue;
    // In a fast shot, it can fall after the last frame that is shown.
    markers.push_back({std::min(finished_frames(*shot, doubt.shoot).begin, shot->finished.end - 1), Marker::Kind::kToDo,
                       doubt.reason.empty() ? "Possible outtake" : fmt::format("Possible outtake ({})", doubt.reason),
                       in_quotes(doubt.text)});
  }
}

}  // namespace

std::vector<Marker> markers_of(const Edit& edit, double mark_below) {
  std::vector<Marker> markers;
  for (const Chapter& chapter : finished_chapters(edit))
    markers.push_back({chapter.begin, Marker::Kind::kChapter, chapter.title});
  add_cut_markers(markers, edit, mark_below);
  add_doubt_markers(markers, edit);
  std::set<int64_t> taken;
  for (Marker& marker : markers) {
    while (!taken.insert(marker.frame).second && marker.frame + 1 < edit.frame_count()) ++marker.frame;
  }
  std::ranges::stable_sort(markers, {}, &Marker::frame);
  return markers;
}

std::span<const Marker> markers_in(const std::vector<Marker>& markers, FrameSpan finished) {
  return {std::ranges::lower_bound(markers, finished.begin, {}, &Marker::frame),
          std::ranges::lower_bound(markers, finished.end, {}, &Marker::frame)};
}

}  // namespace sav
