#include "analysis/transcription/segments.h"

#include <algorithm>
#include <span>

#include "narration/words.h"

namespace sav {
namespace {

using namespace std::chrono_literals;

constexpr Time kPosition = Whisper::kSamplesPerPosition * Time(1s) / LogMel::kSampleRate;

/// Whether a token opens a word: after a space, or at any Chinese or Japanese character.
bool opens_word(std::string_view token) {
  const auto first = static_cast<unsigned char>(token.front());
  return first == ' ' || (first >= 0xE3 && first <= 0xE9 && !normalized_word(token).empty());
}

/// The alignment shares all time among the tokens, pauses too. A word that is far too long has swallowed one, which
/// lies after the last word of a sentence, and otherwise before the word.
void take_out_pauses(std::vector<Word>& words) {
  const auto opens = [&](size_t i) { return i == 0 || ends_sentence(words[i - 1].text); };
  for (size_t i = 0; i < words.size(); ++i) {
    TimeSpan& span = words[i].span;
    const Time slow_to_say = 300ms + 80ms * std::ssize(normalized_word(words[i].text));
    const Time pause = span.length() - slow_to_say;
    if (pause <= Time{}) continue;
    if (ends_sentence(words[i].text) && !opens(i)) {
      span.end -= pause;
      continue;
    }
    span.begin += pause;
    if (!opens(i) && opens(i - 1) && !ends_clause(words[i - 1].text)) {
      words[i - 1].span = {span.begin - words[i - 1].span.length(), span.begin};
    }
  }
}

/// `tokens` are an opening timestamp and the text after it.
SpeechSegment segment_of(std::span<const DecodedToken> tokens, Time origin,
                         const std::vector<std::string>& vocabulary) {
  SpeechSegment segment{.sound_tag_probability = tokens[1].suppressed_probability};
  std::vector<Word>& words = segment.words;
  for (size_t i = 1; i < tokens.size(); ++i) {
    segment.log_probability += tokens[i].log_probability / static_cast<double>(tokens.size() - 1);
    const std::string& text = vocabulary.at(tokens[i].id);
    if (text.empty()) continue;
    const TimeSpan span{origin + tokens[i - 1].end * kPosition, origin + tokens[i].end * kPosition};
    if (words.empty() || opens_word(text)) words.push_back({span});
    words.back().text += text;
    // Punctuation lasts through the pause that follows a word.
    if (words.back().span.empty() || !normalized_word(text).empty()) words.back().span.end = span.end;
  }
  take_out_pauses(words);
  return segment;
}

}  // namespace

std::vector<SpeechSegment> segments_of(const DecodedWindow& decoded, TimeSpan window,
                                       const std::vector<std::string>& vocabulary, int64_t first_timestamp) {
  const auto is_timestamp = [&](const DecodedToken& token) { return token.id >= first_timestamp; };
  const auto time_of = [&](const DecodedToken& timestamp) {
    return std::min(window.begin + (timestamp.id - first_timestamp) * kPosition, window.end);
  };
  std::vector<SpeechSegment> segments;
  const auto end = decoded.tokens.end();
  for (auto opening = std::ranges::find_if(decoded.tokens, is_timestamp); opening != end;) {
    const auto closing = std::find_if(std::next(opening), end, is_timestamp);
    if (closing - opening > 1) {
      SpeechSegment segment = segment_of({opening, closing}, window.begin, vocabulary);
      segment.span = {time_of(*opening), closing == end ? window.end : time_of(*closing)};
      if (!segment.words.empty()) segments.push_back(std::move(segment));
    }
    opening = closing;
  }
  return segments;
}

std::optional<size_t> length_before_loop(const std::vector<DecodedToken>& tokens, int64_t first_timestamp) {
  constexpr size_t kTimes = 4, kLeastTokens = 16;
  std::vector<size_t> text;  // The places of the tokens of text, from the last back.
  for (size_t i = tokens.size(); i-- > 0;) {
    if (tokens[i].id < first_timestamp) text.push_back(i);
  }
  for (size_t period = 1; period * kTimes <= text.size(); ++period) {
    size_t length = period;
    while (length < text.size() && tokens[text[length]].id == tokens[text[length - period]].id) ++length;
    if (length >= std::max(period * kTimes, kLeastTokens)) return text[length - period - 1];
  }
  return std::nullopt;
}

}  // namespace sav
