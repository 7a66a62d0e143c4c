#include "narration/word_times.h"

#include <algorithm>
#include <optional>

#include "narration/words.h"

namespace sav {
namespace {

using namespace std::chrono_literals;

/// Whisper lets a word next to a pause swallow it.
constexpr Time kLongestWord = 2s;

struct StatedTimes {
  std::optional<Time> begin, end;
};

/// A mark belongs to the word that it stands in or before.
std::vector<StatedTimes> stated_times(std::string_view text, const std::vector<std::string_view>& words,
                                      const std::vector<TimeMark>& marks, TimeSpan span) {
  std::vector<StatedTimes> stated(words.size());
  auto mark = marks.begin();
  for (size_t i = 0; i < words.size(); ++i) {
    const size_t word_end = words[i].data() - text.data() + words[i].size();
    for (; mark != marks.end() && mark->offset < word_end; ++mark) {
      if (!span.contains(mark->begin)) continue;
      if (!stated[i].begin) stated[i].begin = mark->begin;
      stated[i].end = mark->end > mark->begin ? mark->end : std::nullopt;
    }
  }
  return stated;
}

}  // namespace

Time slow_speaking_time(std::string_view text) { return 500ms * (1 + count_words(text)); }

std::vector<Word> time_words(std::string_view text, const std::vector<TimeMark>& marks, TimeSpan span) {
  const std::vector<std::string_view> texts = split_words(text);
  const std::vector<StatedTimes> stated = stated_times(text, texts, marks, span);
  if (std::ranges::none_of(stated, [](const StatedTimes& times) { return times.begin.has_value(); })) return {};

  std::vector<Word> words;
  // A run is one word with both its times, or the words up to the next stated beginning.
  for (size_t first = 0, next = 1; first < texts.size(); first = next++) {
    const StatedTimes& times = stated[first];
    while (!times.end && next < texts.size() && !stated[next].begin) ++next;
    const Time earliest = words.empty() ? span.begin : words.back().span.end;
    const Time following = next < texts.size() ? stated[next].begin.value_or(span.end) : span.end;
    TimeSpan run{std::max(earliest, times.begin.value_or(earliest))};
    run.end = std::clamp(times.end.value_or(following), run.begin, span.end);

    const Time spoken = slow_speaking_time({texts[first].begin(), texts[next - 1].end()});
    // In Chinese and Japanese a whole clause is timed as one word.
    const Time longest = times.end ? std::max(spoken, kLongestWord * count_words(texts[first])) : spoken;
    const bool follows_pause = first == 0 && (times.end || !times.begin);
    if (follows_pause) run.begin = std::max(run.begin, run.end - longest);
    run.end = std::min(run.end, run.begin + longest);
    std::ranges::move(spread_words(std::span(texts).subspan(first, next - first), run), std::back_inserter(words));
  }
  if (words.front().span.begin == words.back().span.end) return {};
  return words;
}

}  // namespace sav
