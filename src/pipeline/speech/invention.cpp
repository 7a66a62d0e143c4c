#include "pipeline/speech/invention.h"

namespace sav {
namespace {

/// Music and tools reach 0.7. Speech is mostly above 0.95, but less in a language with a close relative.
constexpr float kSureOfLanguage = 0.85F;
constexpr float kLikelyNoSpeech = 0.6F;

}  // namespace

bool surely_has_speech(const DecodedWindow& window) {
  return window.language_probability >= kSureOfLanguage && window.no_speech_probability < kLikelyNoSpeech;
}

bool seems_invented(const SpeechSegment& segment, const DecodedWindow& window, const SpokenSound& sound) {
  // Where the sound ends in mid-sentence, the model makes up the rest, and those words take no time.
  constexpr Time kFastestWord = std::chrono::milliseconds(40);
  const TimeSpan said{segment.words.front().span.begin, segment.words.back().span.end + Time(1)};
  if (segment.words.size() > 2 && said.length() < kFastestWord * std::ssize(segment.words)) return true;

  constexpr size_t kSentenceWords = 5;
  constexpr double kClear = -0.6, kPlausible = -0.9, kGarbled = -1.5;  // Mean log probabilities.
  const bool is_sentence = segment.words.size() >= kSentenceWords, is_clear = segment.log_probability > kClear;
  // What is invented is short or unlikely, so a whole, clear sentence stands whatever else is known.
  if (is_sentence && is_clear) return false;

  if (sound.speech_within(said) == Time{} || segment.log_probability < kGarbled) return true;
  if (surely_has_speech(window)) return !is_clear && segment.sound_tag_probability > 0.5;
  if (segment.sound_tag_probability > 0.25 || window.no_speech_probability > kLikelyNoSpeech) return true;
  // A language that the model knows poorly is unlikely too, but it comes at the pace of speech.
  constexpr double kSlowestWordsPerSecond = 1.2;
  const bool keeps_pace = std::ssize(segment.words) >= kSlowestWordsPerSecond * to_seconds(segment.span.length());
  return segment.log_probability < kPlausible && !(is_sentence && keeps_pace);
}

}  // namespace sav
