#include <algorithm>
#include <initializer_list>

#include "core/fail.h"
#include "core/files.h"
#include "core/json_file.h"
#include "core/text.h"
#include "narration/formats.h"
#include "narration/markup.h"
#include "narration/words.h"

namespace sav {
namespace {

using nlohmann::json;

/// The first of these members that is there and not null; otherwise null.
const json& member(const json& object, std::initializer_list<const char*> names) {
  static const json absent;
  for (const char* name : names) {
    if (const json& value = member_of(object, name); !value.is_null()) return value;
  }
  return absent;
}

/// Reads one segment. Each Whisper has its own names for the same things, on segments and words alike.
class SegmentReader {
 public:
  SegmentReader(const fs::path& path, int number) : path_(path), number_(number) {}

  [[nodiscard]] RawUtterance read(const json& segment) const {
    const Times times = times_of(segment);
    if (!times.begin) reject("has no \"start\"");
    RawUtterance utterance{.place = number_, .begin = *times.begin, .end = times.end};
    if (const json& pieces = member(segment, {"segs"}); pieces.is_array()) {
      append_pieces(pieces, utterance);
      return utterance;
    }
    const json& words = member(segment, {"words", "tokens"});
    utterance.text = words.is_array() && !segment.contains("text") ? joined(words) : text_of(segment);
    if (words.is_array()) mark_words(words, utterance);
    return utterance;
  }

 private:
  struct Times {
    std::optional<Time> begin, end;
  };

  [[noreturn]] void reject(std::string_view cause) const {
    fail_in(path_, "segment {}: {}; correct it or transcribe again", number_, cause);
  }

  [[nodiscard]] std::optional<Time> time_of(const json& value, double units_per_second = 1) const {
    if (value.is_null()) return std::nullopt;
    if (value.is_number()) {
      const double seconds = value.get<double>() / units_per_second;
      if (seconds >= 0 && seconds <= to_seconds(kMaxTime)) return from_seconds(seconds);
    }
    if (const auto time = value.is_string() ? parse_time(value.get<std::string>()) : std::nullopt) return time;
    reject(fmt::format("{:.40} is not a time from 0 to {} hours", value.dump(), kMaxTime / std::chrono::hours(1)));
  }

  [[nodiscard]] Times times_of(const json& item) const {
    if (const json& offsets = member(item, {"offsets"}); offsets.is_object()) {  // whisper.cpp
      return {time_of(member(offsets, {"from"}), 1000), time_of(member(offsets, {"to"}), 1000)};
    }
    if (const json& pair = member(item, {"timestamp"}); pair.is_array() && pair.size() == 2) {  // transformers
      return {time_of(pair[0]), time_of(pair[1])};
    }
    Times times{time_of(member(item, {"start", "startOffset"})), time_of(member(item, {"end", "endOffset"}))};
    std::optional<Time> duration = time_of(member(item, {"duration"}));
    if (!times.begin) {  // YouTube
      times.begin = time_of(member(item, {"tStartMs"}), 1000);
      duration = time_of(member(item, {"dDurationMs"}), 1000);
    }
    if (times.begin && !times.end && duration) times.end = *times.begin + *duration;
    return times;
  }

  [[nodiscard]] std::string text_of(const json& item) const {
    const json& text = member(item, {"text", "word", "utf8"});
    if (!text.is_string()) reject("has no \"text\" in quotes");
    return text.get<std::string>();
  }

  /// Premiere's segments have only their words, among which punctuation may stand alone.
  [[nodiscard]] std::string joined(const json& words) const {
    std::string text;
    for (const json& word : words) {
      if (member(word, {"type"}) == "punctuation") {
        text += text_of(word);
      } else {
        append_word(text, trim(text_of(word)));
      }
    }
    return text;
  }

  /// YouTube times each piece from the start of its event.
  void append_pieces(const json& pieces, RawUtterance& utterance) const {
    for (const json& piece : pieces) {
      if (const auto offset = time_of(member(piece, {"tOffsetMs"}), 1000))
        mark_time(utterance, utterance.begin + *offset);
      utterance.text += text_of(piece);
    }
  }

  /// People correct the segment's text and not its words, so the text is kept and each word is looked for in it.
  void mark_words(const json& words, RawUtterance& utterance) const {
    constexpr size_t kMaxSkippedBytes = 40;
    size_t searched = 0;
    for (const json& word : words) {
      if (!word.is_object()) continue;  // openai-whisper's "tokens" are numbers.
      const std::string text(trim(text_of(word)));
      const size_t skipped =
          std::string_view(utterance.text).substr(searched, kMaxSkippedBytes + text.size()).find(text);
      if (text.empty() || skipped == std::string_view::npos) continue;
      const Times times = times_of(word);
      if (times.begin) utterance.marks.push_back({searched + skipped, *times.begin, times.end});
      searched += skipped + text.size();
    }
  }

  const fs::path& path_;
  int number_;
};

/// YouTube's events also open windows and add line ends.
bool is_empty_event(const json& segment) {
  if (!segment.contains("tStartMs")) return false;
  return std::ranges::all_of(member(segment, {"segs"}), [](const json& piece) {
    return piece.is_object() && trim(sav::text_of(piece, "utf8")).empty();
  });
}

}  // namespace

RawNarration read_json_transcript(const fs::path& path) {
  // whisper.cpp writes each token's bytes as they are, so a character that two tokens share is whole only in the text.
  const json document = parse_json(with_nulls(read_text_with_replacements(path)), path);
  const json& segments =
      document.is_array()
          ? document
          : member(document, {"segments", "transcription", "chunks", "events", "entries", "words", "word_segments"});
  if (!segments.is_array()) {
    fail_in(path, R"(has no list of "segments", "transcription" or "chunks"; transcribe again with timestamps on)");
  }
  RawNarration raw{.place_noun = "segment"};
  int number = 0;
  for (const json& segment : segments) {
    ++number;
    if (!is_empty_event(segment)) raw.utterances.push_back(SegmentReader(path, number).read(segment));
  }
  const auto is_damaged = [](const RawUtterance& utterance) {
    return utterance.text.find(kReplacementCharacter) != std::string::npos;
  };
  if (std::ranges::any_of(raw.utterances, is_damaged)) read_text(path);  // Throws, unless the file really holds U+FFFD.
  return raw;
}

}  // namespace sav
