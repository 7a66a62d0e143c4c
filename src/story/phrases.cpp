#include "story/phrases.h"

#include <algorithm>
#include <iterator>
#include <utility>

namespace sav {
namespace {

using namespace std::chrono_literals;

/// Each burst, with the sound beside it that has no clear pitch: a last consonant, a breath or a whispered word.
std::vector<Burst> whole_voices(const std::vector<Burst>& bursts) {
  const auto belongs = [](const Burst& noise, Time gap) {
    const Time length = noise.span.length();
    return !noise.has_voice() && length < 800ms && gap < (length < 150ms ? 200ms : length < 250ms ? 450ms : 750ms);
  };
  std::vector<Burst> voices;
  for (size_t i = 0; i < bursts.size(); ++i) {
    if (!bursts[i].has_voice()) continue;
    Burst voice = bursts[i];
    if (i > 0 && belongs(bursts[i - 1], voice.span.begin - bursts[i - 1].span.end) &&
        (voices.empty() || voices.back().span.end < bursts[i - 1].span.begin)) {
      voice.span.begin = bursts[i - 1].span.begin;
    }
    if (i + 1 < bursts.size() && belongs(bursts[i + 1], bursts[i + 1].span.begin - voice.span.end))
      voice.span.end = bursts[i + 1].span.end;
    voices.push_back(voice);
  }
  return voices;
}

}  // namespace

std::vector<SpokenPhrase> phrases_of(const StoryEvidence& evidence) {
  const std::vector<Burst> voices = whole_voices(evidence.bursts);
  std::vector<SpokenPhrase> phrases;
  auto voice = voices.begin();
  bool is_used = false;  // Whether `voice` has a word.
  const auto pass_voices_before = [&](Time time) {
    for (; voice != voices.end() && voice->span.end <= time; ++voice) {
      if (!std::exchange(is_used, false)) phrases.push_back({.span = voice->span, .voiced = voice->voiced});
    }
  };
  for (const RatedSentence& sentence : evidence.sentences) {
    for (const Word& word : sentence.said.words) {
      const Time middle = word.span.middle();
      pass_voices_before(middle);
      const bool is_heard = voice != voices.end() && voice->span.contains(middle);
      const bool runs_on = !phrases.empty() && (is_heard ? is_used : word.span.begin - phrases.back().span.end < 140ms);
      if (!runs_on || phrases.back().sentence != &sentence) {
        const Time begin = is_heard && !runs_on ? std::min(voice->span.begin, word.span.begin) : word.span.begin;
        if (runs_on) phrases.back().span.end = std::max(begin, phrases.back().span.begin);
        phrases.push_back({.span = {begin, begin},
                           .sentence = &sentence,
                           .follows_quiet = !runs_on,
                           .voiced = is_heard ? voice->voiced : Time{}});
      }
      phrases.back().words.push_back(word);
      phrases.back().span.end =
          std::max({phrases.back().span.end, word.span.end, is_heard ? voice->span.end : Time::min()});
      is_used = is_used || is_heard;
    }
  }
  pass_voices_before(Time::max());
  for (size_t i = 1; i < phrases.size(); ++i) {
    if (phrases[i].span.begin - phrases[i - 1].span.end < 100ms) phrases[i].follows_quiet = false;
  }
  return phrases;
}

}  // namespace sav
