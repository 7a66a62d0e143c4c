#include "narration/formats.h"

#include <algorithm>
#include <span>
#include <utility>

#include <fmt/ranges.h>
#include <spdlog/spdlog.h>

#include "core/fail.h"
#include "core/file_kinds.h"
#include "core/files.h"
#include "core/text.h"
#include "narration/cleanup.h"
#include "narration/markup.h"
#include "narration/narration.h"
#include "narration/speakers.h"
#include "narration/words.h"

namespace sav {
namespace {

using UtteranceRun = std::span<RawUtterance>;

/// The first utterances that show one line while its highlight moves on. In a pause the line shows once without any.
UtteranceRun first_run(UtteranceRun utterances) {
  std::optional<size_t> reached = utterances.front().highlight;
  size_t size = 1;
  for (; size < utterances.size() && utterances[size].text == utterances.front().text; ++size) {
    const std::optional<size_t> highlight = utterances[size].highlight;
    if (highlight ? highlight <= reached : !utterances[size - 1].highlight) break;
    reached = std::max(reached, highlight);
  }
  return utterances.first(size);
}

bool is_highlighted(const RawUtterance& utterance) { return utterance.highlight && utterance.marks.empty(); }

/// Whisper's --highlight_words shows a line once for each of its words. Makes each such run one utterance with word
/// times.
void merge_word_highlights(RawNarration& raw) {
  std::vector<UtteranceRun> runs;
  for (UtteranceRun rest = raw.utterances; !rest.empty(); rest = rest.subspan(runs.back().size()))
    runs.push_back(first_run(rest));
  if (std::ranges::none_of(runs, [](UtteranceRun run) { return std::ranges::count_if(run, is_highlighted) > 1; }))
    return;
  std::vector<RawUtterance> merged;
  for (const UtteranceRun run : runs) {
    RawUtterance& line = merged.emplace_back(run.front());
    line.end = run.back().end;
    if (!line.marks.empty()) continue;
    for (const RawUtterance& utterance : run) {
      if (utterance.highlight) line.marks.push_back({*utterance.highlight, utterance.begin, utterance.end});
    }
  }
  raw.utterances = std::move(merged);
}

/// Enough of a file to tell its kind.
constexpr size_t kHeadBytes = 2000;

size_t occurrences(std::string_view text, std::string_view part) {
  size_t count = 0;
  for (size_t at = 0; (at = text.find(part, at)) != std::string_view::npos; at += part.size()) ++count;
  return count;
}

/// Drones and FPV goggles log their settings and position as subtitles, in every caption.
bool is_telemetry(std::string_view text) {
  const std::string_view head = text.substr(0, kHeadBytes);
  const size_t utterances = occurrences(head.substr(0, head.rfind("-->")), "-->");
  return std::ranges::any_of(
      std::array{"FrameCnt", "SrtCnt", "[iso", "GPS(", ", GPS (", "Fnum:", "flightTime:"},
      [&](const char* field) { return occurrences(head, field) >= std::max<size_t>(utterances, 1); });
}

bool has_table_header(std::string_view text) {
  std::string header = to_lower(trim(text).substr(0, std::min(trim(text).find('\n'), kHeadBytes)));
  if (header.find_first_of(",;\t") == std::string::npos || header.find_first_of("0123456789") != std::string::npos) {
    return false;
  }
  std::ranges::replace_if(header, [](char c) { return c < 'a' || c > 'z'; }, ' ');
  const std::vector<std::string_view> words = split_words(header);
  const auto has = [&](std::string_view list) {
    return std::ranges::any_of(words, [&](std::string_view word) { return is_in_list(word, list); });
  };
  return has(" start begin time timecode timestamp ") && has(" text ");
}

/// A line of nothing but times and an arrow. Whisper's printed lines have the speech after it.
bool has_subtitle_timing(std::string_view text) {
  return std::ranges::any_of(split(text.substr(0, kHeadBytes), '\n'), [](std::string_view line) {
    return line.find("-->") != std::string_view::npos &&
           line.find_first_not_of("0123456789:;., \t->") == std::string_view::npos;
  });
}

/// Word and web pages leave no-break spaces around names and times. Two spaces take their bytes, so no mark moves.
std::string with_plain_spaces(std::string text) {
  constexpr std::string_view kNoBreakSpace = "\u00A0";
  for (size_t at = 0; (at = text.find(kNoBreakSpace, at)) != std::string::npos;) text.replace(at, 2, "  ");
  return text;
}

/// Tables and JSON that were made from subtitles keep their tags.
RawNarration without_markup(RawNarration raw) {
  for (RawUtterance& utterance : raw.utterances) {
    if (utterance.marks.empty()) append_subtitle_text(utterance, std::exchange(utterance.text, {}));
  }
  return raw;
}

/// Text is often saved under another format's extension, so what it holds decides.
RawNarration read_any_format(const fs::path& path, std::optional<FrameRate> rate) {
  require_file(path);
  const std::string extension = extension_of(path);
  if (extension == ".json" || extension == ".json3") return without_markup(read_json_transcript(path));
  if (extension == ".csv" || extension == ".tsv") return without_markup(read_csv_transcript(path, rate));
  if (extension == ".docx")
    fail_in(path, "is a Word document; save it as plain text, or download the transcript as .vtt");
  if (extension != ".xml" && std::ranges::count(kNarrationExtensions, extension) == 0) {
    fail_in(path, "is not a known kind of narration; give one of {}", fmt::join(kNarrationExtensions, " "));
  }
  const std::string text = with_plain_spaces(read_text(path));
  if (is_telemetry(text)) fail_in(path, "is a camera's log of its settings and position, not speech; leave it out");
  const std::string_view head = trim(text);
  if (head.starts_with("<?xml") || is_in_list(extension, " .ttml .dfxp .itt .xml .srv1 .srv2 .srv3 ")) {
    return read_xml_captions(path, text, rate);
  }
  if (head.starts_with("[Script Info]") || extension == ".ass" || extension == ".ssa") return read_ass(path, text);
  if (head.starts_with("WEBVTT") || extension == ".srt" || extension == ".vtt") return read_subtitles(path, text, rate);
  if (has_table_header(text)) return without_markup(read_csv_transcript(path, rate));
  if (!has_subtitle_timing(text)) return read_timed_text(path, text, rate);
  RawNarration raw = read_subtitles(path, text, rate);
  remove_speaker_lines(raw);  // Teams' older transcripts.
  return raw;
}

/// YouTube shows each line until the one after the next comes.
void mark_rolling_captions(std::vector<RawUtterance>& utterances) {
  size_t overlaps = 0;
  for (size_t i = 1; i < utterances.size(); ++i) overlaps += utterances[i - 1].end > utterances[i].begin ? 1 : 0;
  if (2 * overlaps < utterances.size()) return;
  for (RawUtterance& utterance : utterances) utterance.outlasts_speech = true;
}

/// Lists of chapters and meetings' chats have times too, but far fewer words between them.
bool has_the_pace_of_speech(const std::vector<RawUtterance>& utterances) {
  constexpr Time kSlowestWord = std::chrono::seconds(3);
  size_t spoken = 0, timed = 0;
  for (size_t i = 0; i < utterances.size(); ++i) {
    if (!utterances[i].end && i + 1 == utterances.size()) break;
    const Time length = (utterances[i].end ? *utterances[i].end : utterances[i + 1].begin) - utterances[i].begin;
    ++timed;
    spoken += length <= kSlowestWord * count_words(utterances[i].text) ? 1 : 0;
  }
  return 2 * spoken > timed;
}

}  // namespace

RawNarration read_raw_narration(const fs::path& path, std::optional<FrameRate> rate) {
  RawNarration raw = read_any_format(path, rate);
  for (RawUtterance& utterance : raw.utterances) utterance.text = with_plain_spaces(std::move(utterance.text));
  merge_word_highlights(raw);
  mark_rolling_captions(raw.utterances);
  remove_speaker_labels(raw);
  return raw;
}

Narration read_narration(const fs::path& path) { return clean_up(read_raw_narration(path, std::nullopt)).narration; }

bool holds_narration(const fs::path& path) {
  if (!is_narration_file(path)) return false;
  const std::string extension = extension_of(path);
  try {
    if (extension == ".txt") return has_the_pace_of_speech(read_any_format(path, std::nullopt).utterances);
    return extension != ".srt" || !is_telemetry(MappedFile(path).bytes());
  } catch (const Error& error) {
    spdlog::debug(error.what());
    return extension != ".txt";  // The error is reported when the file is read for use.
  }
}

}  // namespace sav
