#include "datasets/howto100m_captions.h"

#include <algorithm>
#include <set>

#include <nlohmann/json.hpp>

#include "core/text.h"
#include "narration/cleanup.h"
#include "narration/formats.h"
#include "narration/words.h"

namespace sav {
namespace {

using nlohmann::json;

/// A line that shows again after a longer pause was said again.
constexpr Time kRollingGap = std::chrono::milliseconds(200);

/// Repairs are the rule in these captions, so they are not reported.
Narration without_rolling_lines(RawNarration raw) {
  std::ranges::stable_sort(raw.utterances, {}, &RawUtterance::begin);
  std::set<std::string, std::less<>> on_screen;
  Time shown_until{};
  for (RawUtterance& utterance : raw.utterances) {
    const std::string text = std::exchange(utterance.text, {});
    if (trim(text).empty()) continue;
    if (utterance.begin > shown_until + kRollingGap) on_screen.clear();
    std::set<std::string, std::less<>> lines;
    for (const std::string_view line : split(text, '\n')) {
      if (!on_screen.contains(trim(line))) append_word(utterance.text, trim(line));
      lines.emplace(trim(line));
    }
    on_screen = std::move(lines);
    shown_until = utterance.end.value_or(utterance.begin);
    utterance.outlasts_speech = true;
  }
  return clean_up(std::move(raw)).narration;
}

std::optional<Time> time_at(const json& times, size_t index) {
  if (!times.is_array() || index >= times.size() || !times[index].is_number()) return std::nullopt;
  const double seconds = times[index];
  return seconds >= 0 && seconds <= to_seconds(kMaxTime) ? std::optional(from_seconds(seconds)) : std::nullopt;
}

}  // namespace

Narration howto100m_captions(const json& arrays) {
  if (!arrays.is_object()) return {};
  const json starts = arrays.value("start", json()), ends = arrays.value("end", json()),
             texts = arrays.value("text", json());
  RawNarration raw;
  for (size_t i = 0; texts.is_array() && i < texts.size(); ++i) {
    const std::optional<Time> begin = time_at(starts, i);
    if (begin && texts[i].is_string())
      raw.utterances.push_back({.begin = *begin, .end = time_at(ends, i), .text = texts[i]});
  }
  return without_rolling_lines(std::move(raw));
}

Narration howto100m_captions(const std::filesystem::path& csv) {
  return without_rolling_lines(read_csv_transcript(csv));
}

bool lacks_stop_words(const Narration& narration) {
  // These are a quarter of spoken English.
  const std::set<std::string> stop_words{"a", "and", "i", "in", "is", "it", "of", "that", "the", "this", "to", "you"};
  constexpr int kMinWords = 50;
  int words = 0, stops = 0;
  for (const Utterance& utterance : narration) {
    for (const std::string_view word : split_words(utterance.text)) {
      ++words;
      stops += stop_words.contains(normalized_word(word)) ? 1 : 0;
    }
  }
  return words >= kMinWords && stops * kMinWords < words;
}

}  // namespace sav
