#include "select/timecodes.h"

#include <algorithm>
#include <regex>

#include "core/fail.h"
#include "core/files.h"
#include "timeline/edit_file/edit_file.h"
#include "timeline/shot_clock.h"
#include "timeline/timecode.h"

namespace sav {
namespace {

/// A timecode at a cut means the end of the shot before if it ends a range, and otherwise the start of the next.
Time shoot_time_of(const std::string& timecode, const Edit& edit, bool ends_range) {
  const auto label_of = [&](int64_t frame) {
    return format_timecode(edit.start_frame + frame, edit.rate, edit.drop_frame);
  };
  std::string typed = timecode;
  typed[typed.size() - 3] = edit.drop_frame ? ';' : ':';  // A shell would want the semicolon quoted.
  const std::optional<StartTimecode> parsed = parse_timecode(typed, edit.rate);
  const int64_t day = frames_per_day(edit.rate, edit.drop_frame);
  const int64_t frame = parsed ? (parsed->frame - edit.start_frame + day) % day : -1;
  if (frame < 0 || frame > edit.frame_count())
    fail("{} is no timecode of this edit, which runs from {} to {}", timecode, label_of(0),
         label_of(edit.frame_count()));
  const bool looks_back = (ends_range && frame > 0) || frame == edit.frame_count();
  const Shot& shot = *std::ranges::upper_bound(edit.shots, frame - (looks_back ? 1 : 0), {},
                                               [](const Shot& each) { return each.finished.end; });
  return edit.rate.time_of(frame == shot.finished.end ? shot.shoot.end : shoot_frame_at(shot, frame));
}

/// `text` is a time or a range, perhaps after "CAMERA@".
std::string with_shoot_times(std::string text, bool is_end, const CLI::Option& edit_option) {
  static const std::regex timecode("[0-9]{1,2}:[0-9]{2}:[0-9]{2}[:;][0-9]{2}");
  const size_t start = text.rfind('@') + 1;
  for (std::smatch match; std::regex_search(text.cbegin() + start, text.cend(), match, timecode);) {
    if (edit_option.count() == 0) {
      fail("{} is a timecode of a finished edit; name that edit with --edit, or type a time of the shoot, as in 1:10.5",
           match.str());
    }
    const fs::path file = edit_option.results().front();
    const bool ends_range = is_end || match.prefix().str().find_first_not_of(' ') != std::string::npos;
    const Time time = shoot_time_of(match.str(), parse_edit_json(read_text(file), file), ends_range);
    text.replace(match[0].first, match[0].second, fmt::format("{:.6f}", to_seconds(time)));
  }
  return text;
}

}  // namespace

void accept_timecodes(CLI::App& app, const CLI::Option& edit_option) {
  for (const std::string name : {"--pin", "--ban", "--from", "--to", "--drop", "--hold"}) {
    app.get_option(name)->transform([&edit_option, is_end = name == "--to"](std::string text) {
      return with_shoot_times(std::move(text), is_end, edit_option);
    });
  }
}

}  // namespace sav
