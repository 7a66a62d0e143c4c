#include "narration/bursts.h"

#include <algorithm>
#include <iterator>
#include <span>

#include "narration/sentences.h"
#include "narration/words.h"

namespace sav {
namespace {

using namespace std::chrono_literals;

/// The burst in which the word is said, or null. A recogniser times a word's end well, but a little early.
const Burst* burst_of(const Word& word, std::span<const Burst> voices) {
  const auto after =
      std::ranges::upper_bound(voices, word.span.end + 100ms, {}, [](const Burst& burst) { return burst.span.begin; });
  const auto heard_in = [&](auto burst) { return burst->span.overlap(word.span).length(); };
  if (after != voices.begin()) {
    auto last = std::prev(after);
    if (last != voices.begin() && ends_sentence(word.text) && heard_in(last) < 100ms &&
        heard_in(std::prev(last)) > heard_in(last))
      --last;
    if (heard_in(last) > -100ms) return &*last;
  }
  return after != voices.end() && after->span.begin - word.span.end < 400ms ? &*after : nullptr;
}

/// Makes the words fill `sound`, unless they are much shorter. Each keeps a moment of its own.
void fit_into(std::span<Word*> words, TimeSpan sound) {
  constexpr Time kReach = 500ms;
  if (words.front()->span.begin < sound.begin + kReach) words.front()->span.begin = sound.begin;
  if (words.back()->span.end > sound.end - kReach) words.back()->span.end = sound.end;
  const Time least = std::min<Time>(60ms, sound.length() / std::ssize(words));
  Time position = sound.begin;
  for (int64_t left = std::ssize(words); Word* word : words) {
    const Time latest = sound.end - --left * least;
    word->span.begin = std::clamp(word->span.begin, position, latest - least);
    position = word->span.end = std::clamp(word->span.end, word->span.begin + least, latest);
  }
}

/// Times for the words of a caption: they share the sounds within it by their length.
std::vector<Word> spread_over_voices(const Utterance& utterance, std::span<const Burst> voices) {
  std::vector<TimeSpan> sounds;
  Time total{};
  for (auto burst =
           std::ranges::upper_bound(voices, utterance.span.begin, {}, [](const Burst& each) { return each.span.end; });
       burst != voices.end() && burst->span.begin < utterance.span.end; ++burst) {
    const TimeSpan part = burst->span.overlap(utterance.span);
    if (part.length() > std::min<Time>(300ms, burst->span.length() / 2)) total += sounds.emplace_back(part).length();
  }
  const std::vector<std::string_view> texts = split_words(utterance.text);
  if (total < 100ms * std::ssize(texts)) return spread_words(texts, utterance.span);

  std::vector<Word> words = spread_words(texts, {{}, total});
  auto sound = sounds.begin();
  Time passed{};
  for (Word& word : words) {
    const Time middle = word.span.middle();
    while (std::next(sound) != sounds.end() && middle >= passed + sound->length()) passed += (sound++)->length();
    word.span = sound->overlap({word.span.begin - passed + sound->begin, word.span.end - passed + sound->begin});
  }
  return words;
}

}  // namespace

Narration fit_to_bursts(const Narration& narration, const std::vector<Burst>& bursts) {
  std::vector<Burst> voices;
  std::ranges::copy_if(bursts, std::back_inserter(voices), &Burst::has_voice);
  Narration fitted = narration;
  std::vector<Word*> words;
  std::vector<const Burst*> homes;
  for (Utterance& utterance : fitted) {
    const bool is_caption = utterance.words.empty();
    if (is_caption) utterance.words = spread_over_voices(utterance, voices);
    for (Word& word : utterance.words) {
      word.is_estimated = word.is_estimated || is_caption;
      words.push_back(&word);
      homes.push_back(burst_of(word, voices));
    }
  }
  for (size_t first = 0, end = 0; first < words.size(); first = end) {
    while (end < words.size() && homes[end] == homes[first]) ++end;
    if (homes[first] != nullptr) fit_into(std::span(words).subspan(first, end - first), homes[first]->span);
  }
  Time position = Time::min();
  for (Word* word : words) {
    word->span.begin = std::max(word->span.begin, position);
    position = word->span.end = std::max(word->span.end, word->span.begin);
  }
  for (Utterance& utterance : fitted)
    utterance.span = {utterance.words.front().span.begin, utterance.words.back().span.end};
  return to_sentences(fitted);
}

}  // namespace sav
