#include "select/timecodes.h"

#include <algorithm>
#include <regex>

#include "core/fail.h"
#include "core/files.h"
#include "core/text.h"
#include "timeline/edit_file/edit_file.h"
#include "timeline/shot_clock.h"
#include "timeline/timecode.h"

namespace sav {
namespace {

bool holds_timecode(const std::string& text) {
  static const std::regex timecode("[0-9]:[0-9]{2}:[0-9]{2}[:;][0-9]{2}");
  return std::regex_search(text, timecode);
}

Edit edit_for(const CLI::App& app, const std::string& typed) {
  const CLI::Option* const option = app.get_option_no_throw("--edit");
  if (option == nullptr || option->count() == 0) {
    fail("{} is a timecode of a finished edit; name that edit with --edit, or type a time of the shoot, as in 1:10.5",
         typed);
  }
  const fs::path file = option->results().front();
  return parse_edit_json(read_text(file), file);
}

/// From 0 to the edit's length.
int64_t finished_frame(std::string_view timecode, const Edit& edit) {
  std::string typed(trim(timecode));
  // A shell would want the semicolon of drop-frame quoted.
  if (holds_timecode(typed)) typed[typed.size() - 3] = edit.drop_frame ? ';' : ':';
  const std::optional<StartTimecode> parsed = parse_timecode(typed, edit.rate);
  const int64_t day = frames_per_day(edit.rate, edit.drop_frame);
  const int64_t frame = parsed ? (parsed->frame - edit.start_frame + day) % day : -1;
  if (frame >= 0 && frame <= edit.frame_count()) return frame;
  const auto label = [&](int64_t at) { return format_timecode(edit.start_frame + at, edit.rate, edit.drop_frame); };
  fail("{} is no timecode of this edit, which runs from {} to {}", timecode, label(0), label(edit.frame_count()));
}

/// In the order in which they are shown.
std::vector<FrameSpan> shoot_frames_in(FrameSpan finished, const Edit& edit) {
  std::vector<FrameSpan> spans;
  for (const Shot& shot : edit.shots) {
    const FrameSpan both = shot.finished.overlap(finished);
    if (both.empty()) continue;
    const int64_t begin = shoot_frame_at(shot, both.begin);
    if (spans.empty() || spans.back().end != begin) spans.push_back({begin, begin});
    spans.back().end =
        both.end == shot.finished.end ? shot.shoot.end : std::max(begin + 1, shoot_frame_at(shot, both.end));
  }
  return spans;
}

std::string seconds_of(int64_t frame, const Edit& edit) {
  return fmt::format("{:.6f}", to_seconds(edit.rate.time_of(frame)));
}

}  // namespace

std::vector<std::string> as_shoot_ranges(const CLI::App& app, const std::string& text) {
  const size_t start = text.rfind('@') + 1;
  const std::string range = with_plain_dashes(text.substr(start));
  const std::vector<std::string_view> ends = split(range, '-');
  if (!holds_timecode(range) || ends.size() != 2) return {text};
  const Edit edit = edit_for(app, range);
  const FrameSpan finished{trim(ends[0]).empty() ? 0 : finished_frame(ends[0], edit),
                           trim(ends[1]).empty() ? edit.frame_count() : finished_frame(ends[1], edit)};
  if (finished.empty()) fail("\"{}\" does not end after it begins; write the earlier time first", text);
  std::vector<std::string> ranges;
  for (const FrameSpan span : shoot_frames_in(finished, edit))
    ranges.push_back(
        fmt::format("{}{}-{}", text.substr(0, start), seconds_of(span.begin, edit), seconds_of(span.end, edit)));
  return ranges;
}

std::string as_shoot_time(const CLI::App& app, const std::string& text, bool is_end) {
  if (!holds_timecode(text)) return text;
  const Edit edit = edit_for(app, text);
  if (!std::ranges::is_sorted(edit.shots, {}, [](const Shot& shot) { return shot.shoot.begin; }))
    fail("this edit does not follow the order of the shoot, so use --drop {}", is_end ? text + "-" : "-" + text);
  const int64_t frame = finished_frame(text, edit);
  const std::vector<FrameSpan> kept =
      shoot_frames_in(is_end ? FrameSpan{0, frame} : FrameSpan{frame, edit.frame_count()}, edit);
  if (kept.empty()) fail("nothing of the edit lies {} {}; choose another time", is_end ? "before" : "after", text);
  return seconds_of(is_end ? kept.back().end : kept.front().begin, edit);
}

}  // namespace sav
