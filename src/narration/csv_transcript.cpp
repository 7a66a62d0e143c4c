#include <algorithm>
#include <cmath>

#include "core/fail.h"
#include "core/files.h"
#include "core/table.h"
#include "core/text.h"
#include "narration/formats.h"
#include "narration/timestamps.h"
#include "narration/words.h"

namespace sav {
namespace {

enum class Unit { kSeconds, kMilliseconds };

void require_one_video(const fs::path& path, const Table& table) {
  std::string_view first;
  for (size_t row = 0; row < table.size(); ++row) {
    const std::string_view video = table.text(row, "video");
    if (first.empty()) first = video;
    if (video.empty() || video == first) continue;
    fail_in(path, R"(line {}: holds the narration of several videos ("{:.40}", "{:.40}"); keep the rows of one)",
            table.line(row), first, video);
  }
}

bool holds_only_whole_numbers(const Table& table, std::string_view column) {
  for (size_t row = 0; row < table.size(); ++row) {
    const std::string_view cell = table.text(row, column);
    const std::optional<double> number = parse_number(cell);
    if (!cell.empty() && (!number || *number != std::floor(*number))) return false;
  }
  return true;
}

/// The median of a row's length, in the table's own unit, for each of its words.
std::optional<double> units_per_word(const Table& table) {
  std::vector<double> rates;
  for (size_t row = 0; row < table.size(); ++row) {
    const bool has_end = !table.text(row, "end").empty();
    if (!has_end && row + 1 == table.size()) break;
    const double end = has_end ? table.number(row, "end") : table.number(row + 1, "start");
    const double length = end - table.number(row, "start");
    const int words = count_words(table.text(row, "text"));
    if (length > 0 && words > 0) rates.push_back(length / words);
  }
  if (rates.empty()) return std::nullopt;
  std::ranges::sort(rates);
  return rates[(rates.size() - 1) / 2];
}

/// Whisper and whisper.cpp count milliseconds under the same headings that people use for seconds.
/// The pace of speech tells them apart: a word takes about 0.4 of the one or 400 of the other.
Unit unit_of(const fs::path& path, const Table& table) {
  constexpr double kMaxSecondsPerWord = 40;
  constexpr double kMinMillisecondsPerWord = 80;
  if (table.has("start_ms")) return Unit::kMilliseconds;
  if (table.has("start_s") || !holds_only_whole_numbers(table, "start") || !holds_only_whole_numbers(table, "end")) {
    return Unit::kSeconds;
  }
  const double pace = units_per_word(table).value_or(0);
  if (pace <= kMaxSecondsPerWord) return Unit::kSeconds;
  // Without ends, a slow pace may be long silences.
  if (pace >= kMinMillisecondsPerWord && table.has("end")) return Unit::kMilliseconds;
  fail_in(path, "its times may be seconds or milliseconds; head the column start_s or start_ms");
}

}  // namespace

RawNarration read_csv_transcript(const fs::path& path, std::optional<FrameRate> rate) {
  const Table table(path,
                    {{{"start", "start_s", "start_ms", "start_time", "start_seconds", "begin", "time", "start_timecode",
                       "start_tc", "timecode", "timestamp"}},
                     {{"end", "end_s", "end_ms", "end_time", "end_seconds", "stop", "end_timecode", "end_tc"}, false},
                     {{"text", "narration", "sentence", "caption", "transcript"}},
                     {{"video", "video_id"}, false},
                     {{"start_s", "start_seconds"}, false},
                     {{"start_ms"}, false},
                     {{"end_s", "end_seconds"}, false},
                     {{"end_ms"}, false}});
  require_one_video(path, table);
  const Unit unit = unit_of(path, table);
  if (table.has(unit == Unit::kSeconds ? "end_ms" : "end_s")) {
    fail_in(path, "start and end seem to differ in unit; head them start_s and end_s, or start_ms and end_ms");
  }
  TimestampReader stamps(path, rate);
  const auto time = [&](size_t row, std::string_view column) {
    if (const std::optional<Time> timecode = stamps.read_timecode(table.text(row, column), table.line(row))) {
      return *timecode;
    }
    if (unit == Unit::kSeconds) return table.time(row, column);
    const double seconds = table.number(row, column) / 1000;
    if (seconds < 0 || seconds > to_seconds(kMaxTime)) {
      fail_in(path, "line {}: {} is not from 0 to {} hours; correct it", table.line(row), column,
              kMaxTime / std::chrono::hours(1));
    }
    return from_seconds(seconds);
  };
  RawNarration raw;
  for (size_t row = 0; row < table.size(); ++row) {
    RawUtterance& utterance = raw.utterances.emplace_back(RawUtterance{
        .place = table.line(row), .begin = time(row, "start"), .text = std::string(table.text(row, "text"))});
    if (!table.text(row, "end").empty()) utterance.end = time(row, "end");
  }
  raw.timecode_second = stamps.timecode_second();
  return raw;
}

}  // namespace sav
