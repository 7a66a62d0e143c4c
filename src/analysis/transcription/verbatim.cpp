#include "analysis/transcription/verbatim.h"

#include <algorithm>
#include <cctype>
#include <span>
#include <utility>

#include "core/quantile.h"
#include "narration/words.h"

namespace sav {
namespace {

using namespace std::chrono_literals;

/// Nobody begins a line again after a shorter pause.
constexpr Time kPhrasePause = 300ms;
constexpr Time kLongestFiller = 900ms;

std::span<const Word> words_within(std::span<const Word> words, TimeSpan span) {
  const auto middle = [](const Word& word) { return word.span.middle(); };
  return {std::ranges::lower_bound(words, span.begin, {}, middle),
          std::ranges::upper_bound(words, span.end, {}, middle)};
}

/// A measure of how long the words take to say.
double letters_in(std::span<const Word> words) {
  double letters = 0;
  for (const Word& word : words) letters += static_cast<double>(normalized_word(word.text).size()) + 1;
  return letters;
}

}  // namespace

std::vector<Word> parted_at_breaks(const std::vector<Word>& words) {
  std::vector<Word> parted;
  for (Word word : words) {
    for (const std::string_view mark : {"...", "—"}) {
      const size_t at = word.text.find(mark), rest = at + mark.size();
      if (at == std::string::npos || at < 2 || rest >= word.text.size() ||
          std::isalpha(static_cast<unsigned char>(word.text[rest])) == 0)
        continue;
      const Time end = word.span.begin + std::min<Time>(150ms, word.span.length() / 2);
      parted.push_back({{word.span.begin, end}, word.text.substr(0, rest)});
      word = {{end, word.span.end}, ' ' + word.text.substr(rest)};
    }
    parted.push_back(std::move(word));
  }
  return parted;
}

std::vector<TimeSpan> doubtful_phrases(const std::vector<Word>& words, const std::vector<Burst>& bursts) {
  std::vector<Burst> phrases;
  for (const Burst& burst : bursts) {
    if (!burst.has_voice()) continue;
    if (phrases.empty() || burst.span.begin - phrases.back().span.end >= kPhrasePause) phrases.push_back({burst.span});
    phrases.back().span.end = burst.span.end;
    phrases.back().voiced += burst.voiced;
  }
  const auto pace_of = [&](const Burst& phrase) {
    return letters_in(words_within(words, phrase.span)) / to_seconds(phrase.span.length());
  };
  std::vector<double> paces;
  for (const Burst& phrase : phrases) {
    if (phrase.span.length() > kLongestFiller && pace_of(phrase) > 0) paces.push_back(pace_of(phrase));
  }
  const double usual = quantile(paces, 0.5);

  constexpr Time kLongestPhrase = 25s, kNearSpeech = 4s;
  std::vector<TimeSpan> doubtful;
  std::span<const Word> own;
  for (const Burst& phrase : phrases) {
    const std::span<const Word> before = std::exchange(own, words_within(words, phrase.span));
    // Tools and music have a pitch too, and far from any word they are not worth the time.
    const bool is_near_speech =
        !words_within(words, {phrase.span.begin - kNearSpeech, phrase.span.end + kNearSpeech}).empty();
    if (!is_near_speech || phrase.span.length() > kLongestPhrase || 4 * phrase.voiced < phrase.span.length() ||
        phrase.voiced < 120ms)
      continue;
    const bool runs_on = !own.empty() && own.data() != words.data() &&
                         (!ends_sentence(std::prev(own.data())->text) || begins_in_lower_case(own.front().text));
    const bool is_short = phrase.span.length() <= kLongestFiller;
    const bool follows_opening = runs_on && before.size() >= 2 && before.size() <= 6 &&
                                 (before.data() == words.data() || ends_clause(std::prev(before.data())->text));
    if (is_short ? own.size() <= 2 : pace_of(phrase) < usual * (follows_opening ? 1.15 : runs_on ? 0.92 : 0.6))
      doubtful.push_back(phrase.span);
  }
  return doubtful;
}

std::vector<Word> with_phrases_replaced(const std::vector<Word>& words, const std::vector<TimeSpan>& phrases,
                                        const std::vector<std::vector<Word>>& heard_alone) {
  std::vector<Word> result;
  std::span<const Word> rest = words;
  for (size_t i = 0; i < phrases.size(); ++i) {
    const std::span<const Word> own = words_within(rest, phrases[i]);
    const std::vector<Word>& alone = heard_alone[i];
    // Out of its sentence a single word is heard worse, so only a filler takes its place.
    const bool is_filler =
        alone.size() == 1 && phrases[i].length() <= kLongestFiller && is_filler_word(alone.front().text);
    if (!is_filler && !own.empty() && (alone.size() < own.size() + 2 || letters_in(alone) < letters_in(own) + 5))
      continue;
    result.insert(result.end(), rest.begin(), own.begin());
    for (const Word& word : alone) {
      const auto inside = [&](Time time) { return std::clamp(time, phrases[i].begin, phrases[i].end); };
      result.push_back({{inside(word.span.begin), inside(word.span.end)}, word.text});
    }
    rest = {own.end(), rest.end()};
  }
  result.insert(result.end(), rest.begin(), rest.end());
  return result;
}

}  // namespace sav
