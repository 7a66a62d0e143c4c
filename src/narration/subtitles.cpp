#include <algorithm>
#include <span>

#include <fmt/ranges.h>

#include "core/fail.h"
#include "core/files.h"
#include "core/text.h"
#include "narration/formats.h"
#include "narration/markup.h"
#include "narration/srt_writer.h"
#include "narration/timestamps.h"
#include "narration/words.h"

namespace sav {
namespace {

using namespace std::chrono_literals;
using Lines = std::span<const std::string_view>;

constexpr std::string_view kArrow = "-->";
constexpr std::string_view kDigits = "0123456789";
/// Too short to read. Rolling captions show such a cue while their lines scroll.
constexpr Time kScrollCueLength = 50ms;

struct Caption {
  int line = 0;
  TimeSpan span;
  std::vector<std::string_view> lines;  ///< With markup; none is blank.
};

bool is_blank(std::string_view line) { return trim(line).empty(); }

bool is_number(std::string_view line) {
  return !is_blank(line) && trim(line).find_first_not_of(kDigits) == std::string_view::npos;
}

/// Damaged timing lines count too: they must be reported, not read as speech. "10:30 is late" and "A --> B" are speech.
bool is_timing(std::string_view line) {
  line = trim(line);
  const std::string_view clock = line.substr(0, line.find_first_not_of("0123456789:;.,"));
  if (line.find(kArrow) != std::string_view::npos) {
    const size_t colon = line.find(':');
    return colon != std::string_view::npos && colon + 1 < line.size() &&
           kDigits.find(line[colon + 1]) != std::string_view::npos;
  }
  return clock.find(':') != std::string_view::npos && clock.size() >= std::string_view("00:00:00").size();
}

bool opens_webvtt_block(std::string_view line) {
  const std::string_view keyword = line.substr(0, line.find_first_of(" \t"));
  return keyword == "NOTE" || keyword == "STYLE" || keyword == "REGION" || keyword == "WEBVTT";
}

TimeSpan parse_timing(const fs::path& path, int number, std::string_view line, TimestampReader& stamps) {
  if (const size_t arrow = line.find(kArrow); arrow != std::string_view::npos) {
    const std::string_view rest = trim(line.substr(arrow + kArrow.size()));
    const std::optional<Time> begin = stamps.read(line.substr(0, arrow), number);
    // Placement may follow.
    const std::optional<Time> end = stamps.read(rest.substr(0, rest.find_first_of(" \t")), number);
    if (begin && end) return {*begin, *end};
  }
  fail_in(path, "line {}: cannot read the times in \"{:.60}\"; write them as 00:01:15,500 --> 00:01:18,000", number,
          trim(line));
}

/// The text among the lines from one timing line to the next. Empty lines are too often doubled or lost to end a cue.
std::vector<std::string_view> text_lines(Lines lines, bool is_webvtt, bool is_last) {
  if (!is_last && !lines.empty()) {
    const bool names_next_cue = is_webvtt && lines.size() >= 2 && is_blank(lines[lines.size() - 2]);
    if (names_next_cue) lines = lines.first(lines.size() - 1);
  }
  std::vector<std::string_view> text;
  bool ends_in_counter = false;
  for (size_t i = 0; i < lines.size(); ++i) {
    if (is_blank(lines[i])) continue;
    const bool starts_block = i > 0 && is_blank(lines[i - 1]);
    if (is_webvtt && starts_block && opens_webvtt_block(lines[i])) return text;
    const bool touches_next_cue = !is_last && i + 1 == lines.size();
    ends_in_counter = !is_webvtt && is_number(lines[i]) && (touches_next_cue || (starts_block && !text.empty()));
    text.push_back(trim(lines[i]));
  }
  if (ends_in_counter) text.pop_back();
  return text;
}

std::vector<Caption> parse_captions(const fs::path& path, std::string_view text, TimestampReader& stamps) {
  const bool is_webvtt = trim(text).starts_with("WEBVTT");
  const std::vector<std::string_view> lines = split(text, '\n');
  std::vector<size_t> timings;
  bool in_comment = false;
  for (size_t i = 0; i < lines.size(); ++i) {
    const bool starts_block = i > 0 && is_blank(lines[i - 1]);
    if (starts_block) in_comment = is_webvtt && opens_webvtt_block(lines[i]);
    if (!in_comment && is_timing(lines[i])) timings.push_back(i);
  }
  if (timings.empty() && !is_webvtt && !is_blank(text)) {
    fail_in(path, "has no line of times such as 00:01:15,500 --> 00:01:18,000; export it again as SRT or WebVTT");
  }
  for (const size_t i : timings) stamps.preview(lines[i]);
  std::vector<Caption> captions;
  for (size_t i = 0; i < timings.size(); ++i) {
    const bool is_last = i + 1 == timings.size();
    const size_t first = timings[i] + 1;
    const Lines body = Lines(lines).subspan(first, (is_last ? lines.size() : timings[i + 1]) - first);
    const int number = static_cast<int>(first);
    const TimeSpan span = parse_timing(path, number, lines[timings[i]], stamps);
    captions.push_back({number, span, text_lines(body, is_webvtt, is_last)});
  }
  return captions;
}

std::vector<std::string> plain_lines(const Caption& caption) {
  std::vector<std::string> plain;
  for (const std::string_view line : caption.lines) {
    RawUtterance scratch;
    append_subtitle_text(scratch, line);
    std::string& text = plain.emplace_back();
    for (const std::string_view word : split_words(scratch.text)) append_word(text, word);
  }
  return plain;
}

/// The colours that YouTube puts around word times do not count as a highlight.
bool has_highlight(std::string_view line) {
  RawUtterance scratch;
  append_subtitle_text(scratch, line);
  return scratch.highlight && scratch.marks.empty();
}

/// How many lines at the top of `caption` were already on the screen, at the bottom of `previous`.
size_t carried_lines(const Caption& previous, const Caption& caption) {
  constexpr size_t kMaxRows = 4;
  if (caption.span.begin > previous.span.end + kScrollCueLength) return 0;
  const std::vector<std::string> before = plain_lines(previous);
  const std::vector<std::string> now = plain_lines(caption);
  // The same caption again is something said twice, or its highlight moving on.
  const auto is_styled = [](const Caption& each) { return std::ranges::any_of(each.lines, has_highlight); };
  if (before == now && (caption.span.length() > kScrollCueLength || is_styled(caption) || is_styled(previous)))
    return 0;
  for (size_t count = std::min({before.size(), now.size(), kMaxRows}); count > 0; --count) {
    if (std::ranges::equal(std::span(before).last(count), std::span(now).first(count))) return count;
  }
  return 0;
}

}  // namespace

RawNarration read_subtitles(const fs::path& path, std::string_view text, std::optional<FrameRate> rate) {
  TimestampReader stamps(path, rate);
  const std::vector<Caption> captions = parse_captions(path, text, stamps);
  std::vector<size_t> carried(captions.size());
  for (size_t i = 1; i < captions.size(); ++i) carried[i] = carried_lines(captions[i - 1], captions[i]);
  // In ordinary subtitles a line now and then equals the one before; in rolling captions most do.
  const bool rolls = 3 * std::ranges::count_if(carried, [](size_t count) { return count > 0; }) >= std::ssize(captions);

  RawNarration raw{.timecode_second = stamps.timecode_second()};
  for (size_t i = 0; i < captions.size(); ++i) {
    const Caption& caption = captions[i];
    if (caption.span == TimeSpan{} && !caption.lines.empty() && caption.lines[0].starts_with(kClockNote)) {
      raw.clock = caption.lines[0].substr(kClockNote.size());
      continue;
    }
    const Lines fresh = Lines(caption.lines).subspan(rolls ? carried[i] : 0);
    if (rolls && fresh.empty()) continue;
    RawUtterance& utterance = raw.utterances.emplace_back(RawUtterance{
        .place = caption.line, .begin = caption.span.begin, .end = caption.span.end, .outlasts_speech = rolls});
    append_subtitle_text(utterance, fmt::to_string(fmt::join(fresh, "\n")));
  }
  return raw;
}

}  // namespace sav
