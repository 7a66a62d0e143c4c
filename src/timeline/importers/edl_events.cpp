#include "timeline/importers/edl_events.h"

#include <algorithm>
#include <span>

#include <fmt/ranges.h>

#include "core/fail.h"
#include "core/text.h"
#include "timeline/timecode.h"

namespace sav {
namespace {

constexpr std::string_view kSeparators = ":;.,";

std::vector<std::string_view> words_of(std::string_view line) {
  std::vector<std::string_view> words;
  while (!(line = trim(line)).empty()) {
    words.push_back(line.substr(0, line.find_first_of(" \t")));
    line.remove_prefix(words.back().size());
  }
  return words;
}

bool is_count(std::string_view word) {
  return !word.empty() && word.size() < 9 && word.find_first_not_of("0123456789") == std::string_view::npos;
}

bool is_label(std::string_view word) { return edl_frame(std::string(word), {1000, 1}, false).has_value(); }

/// What follows `key` at the start of `line`, in any letter case.
std::optional<std::string_view> value_of(std::string_view line, std::string_view key) {
  if (to_lower(line.substr(0, key.size())) != key) return std::nullopt;
  return trim(line.substr(key.size()));
}

class Parser {
 public:
  explicit Parser(FrameRate rate) : rate_(rate) {}

  Edl parse(std::string_view text) {
    for (const std::string_view line : split(text, '\n')) {
      ++line_;
      read_line(trim(line));
    }
    if (number_.empty()) fail("has no events, so it is not an EDL; export the timeline as CMX3600");
    return std::move(edl_);
  }

 private:
  void read_line(std::string_view line) {
    const std::vector<std::string_view> words = words_of(line);
    if (words.empty()) return;
    if (is_count(words[0])) {
      read_event(words);
    } else if (to_lower(words[0]) == "m2") {
      read_speed(words);
    } else if (const auto mode = value_of(line, "fcm:")) {
      drop_frame_ = to_lower(*mode).starts_with("drop");
      if (!record_drop_frame_) record_drop_frame_ = drop_frame_;
    } else if (value_of(line, "title:")) {
      const size_t count = words.size();
      if (count < 4 || words[count - 4] != "(part" || words[count - 3] != "1") return;
      const std::string_view parts = words.back().substr(0, words.back().size() - 1);
      if (is_count(parts)) edl_.part_count = std::stoi(std::string(parts));
    } else {
      read_comment(trim(line.substr(line.starts_with('*') ? 1 : 0)));
    }
  }

  /// Number, reel, track, transition with its length, and four timecodes. Read from the end: a reel may hold spaces.
  void read_event(std::vector<std::string_view> words) {
    if (words.size() < 8 || !std::all_of(words.end() - 4, words.end(), is_label)) {
      fail("line {}: an event needs a number, a reel, a track, a transition and four timecodes; export the list again",
           line_);
    }
    const auto pop = [&words] {
      const std::string_view last = words.back();
      if (words.size() > 1) words.pop_back();
      return last;
    };
    EdlEvent event{.line = line_};
    event.record.end = record_frame(pop());
    event.record.begin = record_frame(pop());
    if (event.record.end < event.record.begin)
      event.record.end += frames_per_day(rate_, record_drop_frame_.value_or(false));
    event.source_out = pop();
    event.source_in = pop();
    event.source_drop_frame = drop_frame_ || event.source_in.find(';') != std::string::npos;
    if (is_count(words.back())) event.transition = std::stoi(std::string(pop()));
    if (words.back() == "(F)") pop();
    std::string transition = to_lower(pop());
    if (transition == "b" || transition == "o") transition = to_lower(pop()) + transition;
    const std::string track = to_lower(pop());
    event.file.reel = fmt::to_string(fmt::join(words.begin() + 1, words.end(), " "));

    if (words[0] != number_ || transition == "c") first_of_number_ = edl_.events.size();
    number_ = words[0];
    const bool is_keyed_over = transition == "k" || transition == "ko";
    if (is_keyed_over || (track != "b" && track.find('v') == std::string::npos)) return;
    if (transition == "c" || transition == "kb") event.transition = 0;
    edl_.events.push_back(std::move(event));
    named_ = edl_.events.size() - 1;
  }

  int64_t record_frame(std::string_view label) {
    if (label.find(';') != std::string_view::npos) record_drop_frame_ = true;
    record_drop_frame_ = record_drop_frame_.value_or(false);
    const std::optional<int64_t> frame = edl_frame(std::string(label), rate_, *record_drop_frame_);
    if (!frame) {
      fail("line {}: {} is no timecode at {} fps; export the list at the edit's rate, or use OTIO or XML", line_, label,
           format_frame_rate(rate_));
    }
    return *frame;
  }

  /// The picture lines of the last event: two for a dissolve, none for sound.
  std::span<EdlEvent> current() { return std::span(edl_.events).subspan(first_of_number_); }

  /// "M2 REEL 050.0 01:00:00:00"
  void read_speed(const std::vector<std::string_view>& words) {
    if (words.size() < 4 || current().empty()) return;
    const auto event = std::ranges::find(current(), words.back(), &EdlEvent::source_in);
    (event == current().end() ? current().back() : *event).speed = parse_number(words[words.size() - 2]);
  }

  void read_comment(std::string_view comment) {
    if (current().empty()) return;
    const bool is_to = value_of(comment, "to clip").has_value();
    if (!is_to && !value_of(comment, "from clip") && !value_of(comment, "from file")) {
      if (const auto path = value_of(comment, "source file:")) edl_.events[named_].file.path = *path;
      return;
    }
    // A fade from black often names its one clip with FROM.
    named_ = is_to || current().front().is_black() ? edl_.events.size() - 1 : first_of_number_;
    const size_t colon = comment.find(':');
    if (colon == std::string_view::npos) return;
    FileReference& file = edl_.events[named_].file;
    (to_lower(comment.substr(0, colon)).ends_with("name") ? file.name : file.path) = trim(comment.substr(colon + 1));
  }

  FrameRate rate_;
  Edl edl_;
  int line_ = 0;
  std::string number_;
  size_t first_of_number_ = 0;
  size_t named_ = 0;  ///< The event that a SOURCE FILE comment is about.
  bool drop_frame_ = false;
  std::optional<bool> record_drop_frame_;
};

}  // namespace

Edl parse_edl(std::string_view text, FrameRate rate) { return Parser(rate).parse(text); }

std::optional<int64_t> edl_frame(std::string label, FrameRate rate, bool drop_frame) {
  const size_t last = label.find_last_of(kSeparators);
  if (last == std::string::npos) return std::nullopt;
  label[last] = drop_frame ? ';' : ':';
  const std::optional<StartTimecode> timecode = parse_timecode(label, rate, Midnight::kCountOn);
  return timecode ? std::optional(timecode->frame) : std::nullopt;
}

}  // namespace sav
