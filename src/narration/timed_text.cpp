#include <algorithm>
#include <array>

#include <fmt/ranges.h>

#include "core/fail.h"
#include "core/files.h"
#include "core/text.h"
#include "narration/formats.h"
#include "narration/markup.h"
#include "narration/speakers.h"
#include "narration/timestamps.h"
#include "narration/words.h"

namespace sav {
namespace {

constexpr std::string_view kDigits = "0123456789";

/// Where a line has its times.
enum class Layout { kAlone, kAfterName, kBeforeText };

struct StampedLine {
  Layout layout = Layout::kAlone;
  std::string_view begin, end;  ///< `end` may be empty.
  std::string_view text;
};

/// Takes the digits that `rest` begins with, and the marks between them. It stops at the comma of "0:01.0,0:04.0".
std::string_view take_stamp(std::string_view& rest) {
  const auto digits_end = [&](size_t from) { return std::min(rest.find_first_not_of(kDigits, from), rest.size()); };
  size_t end = digits_end(0);
  while (end > 0 && end < rest.size() && std::string_view(":;.,").find(rest[end]) != std::string_view::npos) {
    const size_t next = digits_end(end + 1);
    if (next == end + 1 || (rest[end] == ',' && rest.substr(next).starts_with(':'))) break;
    const bool is_fraction = rest[end] == '.' || rest[end] == ',';
    end = next;
    if (is_fraction) break;
  }
  const std::string_view stamp = rest.substr(0, end);
  rest.remove_prefix(end);
  return stamp;
}

bool take_prefix(std::string_view& rest, std::initializer_list<std::string_view> prefixes) {
  for (const std::string_view prefix : prefixes) {
    if (!rest.starts_with(prefix)) continue;
    rest.remove_prefix(prefix.size());
    return true;
  }
  return false;
}

bool is_clock(std::string_view stamp) { return stamp.find_first_of(":;") != std::string_view::npos; }

/// "0:04 Text", "[00:01.000 --> 00:04.000] Text", "[1.00s -> 4.00s] Text", "0:00:01.000,0:00:04.000" and the like.
std::optional<StampedLine> with_leading_stamps(std::string_view line) {
  const bool is_bracketed = take_prefix(line, {"[", "("});
  StampedLine found{.begin = take_stamp(line)};
  if (found.begin.empty()) return std::nullopt;
  // Plain seconds pass for times only as a pair with decimals: Audacity's labels and faster-whisper's lines.
  const bool in_seconds = !is_clock(found.begin);
  if (in_seconds) take_prefix(line, {"s"});
  std::string_view rest = trim(line);
  const bool has_dash = take_prefix(rest, {"-->", "->", "-", "–", "—", "→", ","});
  rest = trim(rest);
  const std::string_view end = take_stamp(rest);
  const auto has_decimals = [](std::string_view stamp) { return stamp.find('.') != std::string_view::npos; };
  if (in_seconds ? (is_bracketed || line.starts_with('\t')) && has_decimals(found.begin) && has_decimals(end)
                 : is_clock(end) && (has_dash || line.starts_with('\t') || end.size() == found.begin.size())) {
    found.end = end;
    line = rest;
    if (in_seconds && is_bracketed) take_prefix(line, {"s"});
  } else if (in_seconds) {
    return std::nullopt;
  }
  if (is_bracketed && !take_prefix(line, {"]", ")"})) return std::nullopt;
  line = trim(line);
  take_prefix(line, {": ", ",", "- ", "– ", "— ", "| "});
  found.text = trim(line);
  if (!found.text.empty()) found.layout = Layout::kBeforeText;
  return found;
}

/// Teams' "Ann Lee   0:04", and Zoom's "[Ann Lee] 14:03:22".
std::optional<StampedLine> with_stamp_after_name(std::string_view line) {
  const size_t space = line.find_last_of(" \t");
  if (space == std::string_view::npos) return std::nullopt;
  std::string_view rest = line.substr(space + 1);
  take_prefix(rest, {"[", "("});
  const std::string_view stamp = take_stamp(rest), name = trim(line.substr(0, space));
  if (!is_clock(stamp) || rest.find_first_not_of("]):") != std::string_view::npos || name.ends_with(',')) return {};
  const bool is_set_apart =
      line[space] == '\t' || name.size() < space || (name.starts_with('[') && name.ends_with(']'));
  if (!is_set_apart && !looks_like_a_name(name)) return std::nullopt;
  return StampedLine{Layout::kAfterName, stamp};
}

/// "1 minute, 9 seconds", which YouTube's transcript panel holds after each time, for screen readers.
std::string in_words(Time time) {
  const std::chrono::hh_mm_ss clock(time);
  std::vector<std::string> parts;
  if (clock.hours().count() > 0) parts.push_back(counted(clock.hours().count(), "hour"));
  if (clock.minutes().count() > 0) parts.push_back(counted(clock.minutes().count(), "minute"));
  if (clock.seconds().count() > 0 || parts.empty()) parts.push_back(counted(clock.seconds().count(), "second"));
  return fmt::to_string(fmt::join(parts, ", "));
}

/// A row of that panel may be copied with nothing between its parts: "1:091 minute, 9 secondsNow fold".
bool split_panel_row(StampedLine& line) {
  const size_t length = line.begin.rfind(':') + 3;
  if (!line.end.empty() || line.text.empty() || line.begin.size() <= length) return false;
  const std::optional<Time> time = parse_time(line.begin.substr(0, length));
  std::string_view rest(line.begin.begin() + length, line.text.end());
  if (!time || !take_prefix(rest, {in_words(*time)})) return false;
  line.begin = line.begin.substr(0, length);
  line.text = trim(rest);
  return true;
}

/// The times of each line that has them. A file has one layout, so a line in another layout, such as "10:30 is late",
/// is speech.
std::vector<std::optional<StampedLine>> find_stamps(const std::vector<std::string_view>& lines) {
  std::vector<std::optional<StampedLine>> stamped(lines.size());
  std::array<size_t, 3> counts{};
  size_t pairs = 0;
  for (size_t i = 0; i < lines.size(); ++i) {
    stamped[i] = with_leading_stamps(lines[i]);
    if (!stamped[i]) stamped[i] = with_stamp_after_name(lines[i]);
    if (!stamped[i]) continue;
    ++counts.at(static_cast<size_t>(stamped[i]->layout));
    pairs += stamped[i]->end.empty() ? 0 : 1;
  }
  const auto layout = static_cast<Layout>(std::ranges::max_element(counts) - counts.begin());
  const bool in_pairs = layout == Layout::kAlone && 2 * pairs > counts.front();
  for (std::optional<StampedLine>& line : stamped) {
    if (line && ((line->layout != layout && line->layout != Layout::kAlone) || (in_pairs && line->end.empty())))
      line.reset();
  }
  return stamped;
}

/// Copied from a meeting's web page, a name stands on the line above its time.
void blank_names_above(std::vector<std::string_view>& lines, const std::vector<std::optional<StampedLine>>& stamped) {
  std::vector<size_t> names;
  size_t stamps = 0;
  for (size_t i = 0; i < lines.size(); ++i) {
    if (!stamped[i]) continue;
    ++stamps;
    if (i == 0 || stamped[i]->layout != Layout::kAlone || (i > 1 && stamped[i - 2])) continue;
    if (looks_like_a_name(lines[i - 1]) && !ends_clause(lines[i - 1])) names.push_back(i - 1);
  }
  if (4 * names.size() < 3 * stamps) return;
  for (const size_t i : names) lines[i] = {};
}

/// Teams adds a line that says who started or stopped the transcription.
bool is_notice(std::string_view line) {
  return line.ends_with(" started transcription") || line.ends_with(" stopped transcription");
}

}  // namespace

RawNarration read_timed_text(const fs::path& path, std::string_view text, std::optional<FrameRate> rate) {
  std::vector<std::string_view> lines = split(text, '\n');
  std::ranges::transform(lines, lines.begin(), trim);
  std::vector<std::optional<StampedLine>> stamped = find_stamps(lines);
  blank_names_above(lines, stamped);
  TimestampReader stamps(path, rate);
  RawNarration raw{.may_be_time_of_day = true};
  bool is_transcript_panel = false, names_may_follow = true;
  std::vector<std::string> texts;
  for (size_t i = 0; i < lines.size(); ++i) {
    if (!stamped[i]) {
      // What stands above the first time is a title; between the panel's rows, a chapter's heading.
      if (texts.empty() || is_transcript_panel || lines[i].empty() || is_notice(lines[i])) continue;
      if (texts.back().empty() && lines[i] == in_words(raw.utterances.back().begin)) continue;
      texts.back().append(texts.back().empty() ? "" : "\n").append(lines[i]);
      continue;
    }
    StampedLine& line = *stamped[i];
    const int number = static_cast<int>(i + 1);
    is_transcript_panel |= split_panel_row(line);
    const std::optional<Time> begin = stamps.read(line.begin, number);
    const std::optional<Time> end = line.end.empty() ? std::nullopt : stamps.read(line.end, number);
    const bool runs_into_digits = is_clock(line.begin) && split(line.begin, ':').back().size() == 3 &&
                                  line.begin.find_first_of(".,;") == std::string_view::npos && line.end.empty();
    if (!begin || (!end && !line.end.empty()) || runs_into_digits) {
      fail_in(path, "line {}: cannot read the time in \"{:.60}\"; write it as 1:15 or 1:15.5, with a space after it",
              number, lines[i]);
    }
    raw.utterances.push_back({.place = number, .begin = *begin, .end = end});
    raw.may_be_time_of_day &= !end && std::ranges::count(line.begin, ':') == 2;
    names_may_follow &= line.layout == Layout::kAlone;
    texts.emplace_back(line.text);
  }
  if (texts.empty() && !trim(text).empty()) {
    fail_in(path,
            "has no times; begin each line with one, as in \"0:04 Fold it\", or give the .srt, .vtt or .json that "
            "the same program saves");
  }
  for (size_t i = 0; i < texts.size(); ++i) append_subtitle_text(raw.utterances[i], texts[i]);
  if (names_may_follow) remove_speaker_lines(raw);
  raw.timecode_second = stamps.timecode_second();
  return raw;
}

}  // namespace sav
