#include "narration/voice.h"

#include <algorithm>

#include "core/intervals.h"
#include "narration/words.h"

namespace sav {
namespace {

Time voiced_time(TimeSpan span, const std::vector<TimeSpan>& speech) {
  Time voiced{};
  for (auto next = std::ranges::upper_bound(speech, span.begin, {}, &TimeSpan::end);
       next != speech.end() && next->begin < span.end; ++next) {
    voiced += span.overlap(*next).length();
  }
  return voiced;
}

/// A text as the shortest phrase that makes it up: "Thank you. Thank you." is {"thank", "you"} twice.
struct RepeatedPhrase {
  std::vector<std::string> phrase;
  size_t times = 1;
};

RepeatedPhrase repeated_phrase(std::string_view text) {
  std::vector<std::string> words = normalized_words(text);
  if (words.empty()) return {};
  size_t period = 1;
  while (words.size() % period != 0 || !std::equal(words.begin() + period, words.end(), words.begin())) ++period;
  const size_t times = words.size() / period;
  words.resize(period);
  return {std::move(words), times};
}

}  // namespace

bool has_voice_under(const Utterance& utterance, const std::vector<TimeSpan>& speech) {
  return voiced_time(utterance.span, speech) > Time{};
}

double speech_agreement(const std::vector<TimeSpan>& utterances, const std::vector<TimeSpan>& speech) {
  Time both{};
  for (const TimeSpan& span : utterances) both += voiced_time(span, speech);
  return both > Time{} ? to_seconds(both) / to_seconds(total_length(utterances) + total_length(speech) - both) : 0;
}

std::vector<bool> find_repeats(const Narration& narration) {
  constexpr size_t kMinRepeats = 6;
  std::vector<RepeatedPhrase> phrases;
  for (const Utterance& utterance : narration) phrases.push_back(repeated_phrase(utterance.text));
  std::vector<bool> repeats;
  for (size_t first = 0, next = 0; first < phrases.size(); first = next) {
    size_t times = 0;
    while (next < phrases.size() && phrases[next].phrase == phrases[first].phrase) times += phrases[next++].times;
    repeats.resize(next, times >= kMinRepeats);
  }
  return repeats;
}

Narration drop_hallucinations(Narration& narration, const std::vector<bool>& repeats,
                              const std::vector<TimeSpan>& speech) {
  int balance = 0;
  for (size_t i = 0; i < narration.size(); ++i) {
    if (!repeats[i]) balance += has_voice_under(narration[i], speech) ? 1 : -1;
  }
  if (balance < 0) return {};
  Narration kept, dropped;
  for (size_t i = 0; i < narration.size(); ++i) {
    (repeats[i] && !has_voice_under(narration[i], speech) ? dropped : kept).push_back(std::move(narration[i]));
  }
  narration = std::move(kept);
  return dropped;
}

}  // namespace sav
