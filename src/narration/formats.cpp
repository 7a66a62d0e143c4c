#include "narration/formats.h"

#include <algorithm>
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
#include "narration/word_highlights.h"
#include "narration/words.h"

namespace sav {
namespace {

/// Enough of a file to tell its kind.
constexpr size_t kHeadBytes = 2000;

size_t occurrences(std::string_view text, std::string_view part) {
  size_t count = 0;
  for (size_t at = 0; (at = text.find(part, at)) != std::string_view::npos; at += part.size()) ++count;
  return count;
}

/// Drones and FPV goggles log their settings and position as subtitles, in every cue.
bool is_telemetry(std::string_view text) {
  const std::string_view head = text.substr(0, kHeadBytes);
  const size_t cues = occurrences(head.substr(0, head.rfind("-->")), "-->");
  return std::ranges::any_of(std::array{"FrameCnt", "SrtCnt", "[iso", "GPS(", ", GPS (", "Fnum:", "flightTime:"},
                             [&](const char* field) { return occurrences(head, field) >= std::max<size_t>(cues, 1); });
}

bool has_table_header(std::string_view text) {
  std::string header = to_lower(trim(text).substr(0, std::min(trim(text).find('\n'), kHeadBytes)));
  if (header.find_first_of(",;\t") == std::string::npos || header.find_first_of("0123456789") != std::string::npos) {
    return false;
  }
  std::ranges::replace_if(header, [](char c) { return c < 'a' || c > 'z'; }, ' ');
  const std::vector<std::string_view> words = split_words(header);
  const auto has = [&](std::string_view list) {
    return std::ranges::any_of(words, [&](std::string_view word) { return is_among(word, list); });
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
Draft without_markup(Draft draft) {
  for (DraftCue& cue : draft.cues) {
    if (cue.marks.empty()) append_subtitle_text(cue, std::exchange(cue.text, {}));
  }
  return draft;
}

/// Text is often saved under another format's extension, so what it holds decides.
Draft read_any_format(const fs::path& path, std::optional<FrameRate> rate) {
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
  if (head.starts_with("<?xml") || is_among(extension, " .ttml .dfxp .itt .xml .srv1 .srv2 .srv3 ")) {
#ifdef SAV_HAVE_PUGIXML
    return read_xml_captions(path, text, rate);
#else
    fail_in(path, "is XML, which this build cannot read; export the captions as SRT");
#endif
  }
  if (head.starts_with("[Script Info]") || extension == ".ass" || extension == ".ssa") return read_ass(path, text);
  if (head.starts_with("WEBVTT") || extension == ".srt" || extension == ".vtt") return read_subtitles(path, text, rate);
  if (has_table_header(text)) return without_markup(read_csv_transcript(path, rate));
  if (!has_subtitle_timing(text)) return read_timed_text(path, text, rate);
  Draft draft = read_subtitles(path, text, rate);
  remove_speaker_lines(draft);  // Teams' older transcripts.
  return draft;
}

/// YouTube shows each line until the one after the next comes.
void mark_lingering(std::vector<DraftCue>& cues) {
  size_t overlaps = 0;
  for (size_t i = 1; i < cues.size(); ++i) overlaps += cues[i - 1].end > cues[i].begin ? 1 : 0;
  if (2 * overlaps < cues.size()) return;
  for (DraftCue& cue : cues) cue.lingers = true;
}

/// Lists of chapters and meetings' chats have times too, but far fewer words between them.
bool has_the_pace_of_speech(const std::vector<DraftCue>& cues) {
  constexpr Time kSlowestWord = std::chrono::seconds(3);
  size_t spoken = 0, timed = 0;
  for (size_t i = 0; i < cues.size(); ++i) {
    if (!cues[i].end && i + 1 == cues.size()) break;
    const Time length = (cues[i].end ? *cues[i].end : cues[i + 1].begin) - cues[i].begin;
    ++timed;
    spoken += length <= kSlowestWord * count_words(cues[i].text) ? 1 : 0;
  }
  return 2 * spoken > timed;
}

}  // namespace

Draft read_draft(const fs::path& path, std::optional<FrameRate> rate) {
  Draft draft = read_any_format(path, rate);
  for (DraftCue& cue : draft.cues) cue.text = with_plain_spaces(std::move(cue.text));
  merge_word_highlights(draft);
  mark_lingering(draft.cues);
  remove_speaker_labels(draft);
  return draft;
}

Narration read_narration(const fs::path& path) { return clean_up(read_draft(path, std::nullopt)).narration; }

bool holds_narration(const fs::path& path) {
  if (!is_narration_file(path)) return false;
  const std::string extension = extension_of(path);
  try {
    if (extension == ".txt") return has_the_pace_of_speech(read_any_format(path, std::nullopt).cues);
    return extension != ".srt" || !is_telemetry(MappedFile(path).bytes());
  } catch (const Error& error) {
    spdlog::debug(error.what());
    return extension != ".txt";  // Whoever reads it for use reports it.
  }
}

}  // namespace sav
