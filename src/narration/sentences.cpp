#include "narration/sentences.h"

#include <algorithm>
#include <array>
#include <span>

#include "narration/words.h"

namespace sav {
namespace {

using namespace std::chrono_literals;

constexpr Time kSentencePause = 1s;
constexpr int kMaxWords = 30;
constexpr int kTypicalWords = 14;
constexpr int kMinWords = 5;

struct PlacedWord {
  Word word;
  bool timed = false;  ///< By the file, not by interpolation.
  bool ends_utterance = false;
};
using Words = std::span<const PlacedWord>;

std::vector<PlacedWord> words_of(const Narration& narration) {
  std::vector<PlacedWord> placed;
  for (const Utterance& utterance : narration) {
    const bool timed = !utterance.words.empty();
    std::vector<Word> words = timed ? utterance.words : spread_words(split_words(utterance.text), utterance.span);
    for (size_t i = 0; i < words.size(); ++i) placed.push_back({std::move(words[i]), timed, i + 1 == words.size()});
  }
  return placed;
}

/// An interpolated pause inside an utterance is no evidence.
Time pause_between(const PlacedWord& left, const PlacedWord& right) {
  return left.timed || left.ends_utterance ? right.word.span.begin - left.word.span.end : 0s;
}

/// How well a sentence could end between two words, expressed as the length of an equally strong pause.
Time break_strength(const PlacedWord& left, const PlacedWord& right) {
  constexpr std::array<std::string_view, 7> kOpeners = {"now", "so", "then", "next", "okay", "and", "but"};
  const auto opens = [&](const PlacedWord& placed) {
    return std::ranges::count(kOpeners, normalized_word(placed.word.text)) > 0;
  };
  Time strength = pause_between(left, right);
  if (ends_clause(left.word.text)) strength += 500ms;
  if (opens(right) && !opens(left)) strength += 250ms;
  if (left.ends_utterance) strength += 200ms;
  return strength;
}

/// The number of words in the sentence that `words` begins with.
size_t first_sentence_size(Words words) {
  size_t best_size = 0;
  Time best_strength = Time::min();
  int count = 0;
  for (size_t size = 1; size <= words.size(); ++size) {
    const PlacedWord& last = words[size - 1];
    count += count_words(last.word.text);
    if (count > kMaxWords) return best_size > 0 ? best_size : size;
    if (size == words.size() || ends_sentence(last.word.text) || pause_between(last, words[size]) >= kSentencePause) {
      return size;
    }
    if (count < kMinWords || count > kMaxWords - kMinWords) continue;
    const Time strength = break_strength(last, words[size]) - 15ms * std::abs(count - kTypicalWords);
    if (strength > best_strength) {
      best_strength = strength;
      best_size = size;
    }
  }
  return words.size();
}

}  // namespace

Narration to_sentences(const Narration& narration) {
  const std::vector<PlacedWord> words = words_of(narration);
  Narration sentences;
  bool all_timed = true;
  for (Words rest = words; !rest.empty();) {
    const Words sentence = rest.first(first_sentence_size(rest));
    rest = rest.subspan(sentence.size());
    // Words can be timed at no length at all, and a sentence of such words joins its neighbour.
    const TimeSpan span{sentence.front().word.span.begin, sentence.back().word.span.end};
    if (sentences.empty() || (!span.empty() && !sentences.back().span.empty())) {
      sentences.push_back({.span = span});
      all_timed = true;
    }
    Utterance& utterance = sentences.back();
    utterance.span.end = span.end;
    for (const PlacedWord& placed : sentence) {
      append_word(utterance.text, placed.word.text);
      utterance.words.push_back(placed.word);
      all_timed &= placed.timed;
    }
    if (!all_timed) utterance.words.clear();
  }
  return sentences;
}

std::vector<TimeSpan> whole_sentence_spans(const Narration& sentences) {
  constexpr size_t kMaxParts = 3;
  std::vector<TimeSpan> spans;
  size_t open_parts = 0;  // How many of the last spans lead up to this one without an end.
  for (const Utterance& sentence : sentences) {
    if (open_parts > 0 && sentence.span.begin - spans.back().end >= kSentencePause) open_parts = 0;
    spans.push_back(sentence.span);
    const std::vector<std::string_view> words = split_words(sentence.text);
    if (words.empty() || !ends_sentence(words.back())) {
      ++open_parts;
      continue;
    }
    if (open_parts < kMaxParts) spans.resize(spans.size() - open_parts);
    spans.back().end = sentence.span.end;
    open_parts = 0;
  }
  return spans;
}

std::vector<TimeSpan> spoken_spans(const Narration& narration) {
  std::vector<TimeSpan> spans;
  bool inside_clause = false;
  for (const PlacedWord& placed : words_of(narration)) {
    if (inside_clause) {
      spans.back().end = placed.word.span.end;
    } else {
      spans.push_back(placed.word.span);
    }
    inside_clause = !placed.timed && !placed.ends_utterance && !ends_clause(placed.word.text);
  }
  std::erase_if(spans, [](const TimeSpan& span) { return span.empty(); });
  return spans;
}

}  // namespace sav
