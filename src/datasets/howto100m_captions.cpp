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
Narration without_rolling_lines(Draft draft) {
  std::ranges::stable_sort(draft.cues, {}, &DraftCue::begin);
  std::set<std::string, std::less<>> showing;
  Time shown_until{};
  for (DraftCue& cue : draft.cues) {
    const std::string text = std::exchange(cue.text, {});
    if (trim(text).empty()) continue;
    if (cue.begin > shown_until + kRollingGap) showing.clear();
    std::set<std::string, std::less<>> lines;
    for (const std::string_view line : split(text, '\n')) {
      if (!showing.contains(trim(line))) append_word(cue.text, trim(line));
      lines.emplace(trim(line));
    }
    showing = std::move(lines);
    shown_until = cue.end.value_or(cue.begin);
    cue.lingers = true;
  }
  return clean_up(std::move(draft)).narration;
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
  Draft draft;
  for (size_t i = 0; texts.is_array() && i < texts.size(); ++i) {
    const std::optional<Time> begin = time_at(starts, i);
    if (begin && texts[i].is_string())
      draft.cues.push_back({.begin = *begin, .end = time_at(ends, i), .text = texts[i]});
  }
  return without_rolling_lines(std::move(draft));
}

Narration howto100m_captions(const std::filesystem::path& csv) {
  return without_rolling_lines(read_csv_transcript(csv));
}

bool lacks_stop_words(const Narration& narration) {
  // These are a quarter of spoken English.
  const std::set<std::string> stop_words{"a", "and", "i", "in", "is", "it", "of", "that", "the", "this", "to", "you"};
  constexpr int kLeastWords = 50;
  int words = 0, stops = 0;
  for (const Cue& cue : narration) {
    for (const std::string_view word : split_words(cue.text)) {
      ++words;
      stops += stop_words.contains(bare_word(word)) ? 1 : 0;
    }
  }
  return words >= kLeastWords && stops * kLeastWords < words;
}

}  // namespace sav
