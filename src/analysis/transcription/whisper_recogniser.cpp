#include "analysis/transcription/whisper_recogniser.h"

#include <algorithm>
#include <deque>
#include <map>
#include <utility>

#include <spdlog/spdlog.h>

#include "analysis/transcription/languages.h"
#include "analysis/transcription/segments.h"
#include "analysis/transcription/whisper_files.h"
#include "analysis/transcription/windows.h"
#include "core/progress.h"

namespace sav {
namespace {

// Whisper writes text for any sound: "Thanks for watching!" for music, "Ooooh" for a drill. These tell it from speech.

/// Language probability: music and tools reach 0.7; speech is mostly above 0.95, less if a language has a close kin.
constexpr float kSureOfLanguage = 0.85F;
constexpr float kLikelyNoSpeech = 0.6F;

/// Whether the model is sure that someone speaks somewhere in the window. Its best sign is being sure of the language.
bool surely_has_speech(const DecodedWindow& window) {
  return window.language_probability >= kSureOfLanguage && window.no_speech_probability < kLikelyNoSpeech;
}

bool seems_hallucinated(const SpeechSegment& segment, const DecodedWindow& window, const SpokenSound& sound) {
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

using namespace std::chrono_literals;

static_assert(SpokenSound::kSampleRate == LogMel::kSampleRate);

constexpr Time kShortWindow = 6s;

/// A planned window, with what was heard in it and in the parts of it that were heard again.
struct Passage {
  TimeSpan span;
  std::string language;  ///< Empty until it is recognised.
  bool sure_of_speech = false;
  std::vector<SpeechSegment> segments;

  [[nodiscard]] size_t words() const {
    size_t count = 0;
    for (const SpeechSegment& segment : segments) count += segment.words.size();
    return count;
  }
};

/// Whisper misses much of a quiet recording.
std::vector<float> loud_enough(std::vector<float> samples) {
  constexpr float kLeastPeak = 0.2F;
  float peak = 1e-6F;
  for (const float sample : samples) peak = std::max(peak, std::abs(sample));
  for (float& sample : samples) sample *= std::max(kLeastPeak / peak, 1.0F);
  return samples;
}

class PassageDecoder {
 public:
  PassageDecoder(const SpokenSound& sound, const WhisperFiles& model, const Compute& compute)
      : sound_(sound),
        vocabulary_(model.vocabulary()),
        decoder_(model.load(compute)),
        first_timestamp_(decoder_->config().first_timestamp) {}

  [[nodiscard]] Time longest_window() const {
    return decoder_->network().window_samples() * Time(1s) / LogMel::kSampleRate;
  }

  /// Only a batch of windows is in memory at a time.
  void decode_all(const std::vector<Passage*>& passages) {
    for (Passage* passage : passages) waiting_.push_back({passage, passage->span});
    Progress progress("Transcribing", std::ssize(passages), RunStep::kSpeech);
    while (!waiting_.empty()) {
      const auto batch_end = waiting_.begin() + std::min<int64_t>(decoder_->batch(), std::ssize(waiting_));
      const std::vector<Part> parts(waiting_.begin(), batch_end);
      waiting_.erase(waiting_.begin(), batch_end);
      std::vector<SoundWindow> windows(parts.size());
      std::ranges::transform(parts, windows.begin(), [&](const Part& part) { return window_of(part); });
      std::vector<DecodedWindow> decoded = decoder_->decode(windows);
      for (size_t i = 0; i < parts.size(); ++i) take(parts[i], std::move(decoded[i]));
      progress.advance(std::ranges::count_if(parts, &Part::is_whole));
    }
  }

 private:
  struct Part {
    Passage* passage;
    TimeSpan span;
    [[nodiscard]] bool is_whole() const { return span == passage->span; }
  };

  /// People repeat themselves too. In a short window the model can count them, unless they are too many to be spoken.
  [[nodiscard]] SoundWindow window_of(const Part& part) const {
    constexpr Time kFastestToken = 100ms;
    const size_t trusted = part.span.length() > kShortWindow ? 0 : part.span.length() / kFastestToken;
    return {loud_enough(sound_.read(part.span)), part.passage->language,
            [this, trusted](const std::vector<DecodedToken>& tokens) {
              return tokens.size() > trusted && length_before_loop(tokens, first_timestamp_);
            }};
  }

  void take(const Part& part, DecodedWindow decoded) {
    Passage& passage = *part.passage;
    if (part.is_whole()) {
      passage.language = decoded.language;
      passage.sure_of_speech = surely_has_speech(decoded);
    }
    // The model is ever surer of a phrase that it repeats, so the first time alone tells whether it was heard.
    if (!decoded.complete) {
      decoded.tokens.resize(length_before_loop(decoded.tokens, first_timestamp_).value_or(decoded.tokens.size()));
    }
    const std::vector<SpeechSegment> spoken = spoken_segments(decoded, part.span);
    // Loud noise or music can take up all the model's attention, though it knows that someone speaks.
    const bool drowned = spoken.empty() && surely_has_speech(decoded) && part.span.length() > kShortWindow;
    constexpr Time kShortestToHalve = 2s;
    if (drowned || (!decoded.complete && !spoken.empty() && part.span.length() > kShortestToHalve)) {
      hear_halves(part);
    } else if (!spoken.empty()) {
      passage.segments.insert(passage.segments.end(), spoken.begin(), spoken.end());
      hear_gaps(part, spoken);
    }
  }

  [[nodiscard]] std::vector<SpeechSegment> spoken_segments(const DecodedWindow& decoded, TimeSpan span) const {
    spdlog::debug("{} to {}: {} at {:.2f}, no speech at {:.2f}{}", format_time(span.begin), format_time(span.end),
                  decoded.language, decoded.language_probability.value_or(1), decoded.no_speech_probability,
                  decoded.complete ? "" : ", stuck");
    std::vector<SpeechSegment> spoken;
    std::string last_invented;
    for (SpeechSegment& segment : segments_of(decoded, span, vocabulary_, first_timestamp_)) {
      std::string text;
      for (const Word& word : segment.words) text += word.text;
      // Where there may be no speech at all, what follows an invention grows from it, and only seems likely.
      const bool follows_invention = !last_invented.empty() && (text == last_invented || !surely_has_speech(decoded));
      const bool invented = follows_invention || seems_hallucinated(segment, decoded, sound_);
      spdlog::debug("  {} at log probability {:.2f}, a sound tag at {:.2f}: {:?}", invented ? "dropped" : "kept",
                    segment.log_probability, segment.sound_tag_probability, text);
      if (invented) {
        last_invented = std::move(text);
      } else {
        spoken.push_back(std::move(segment));
      }
    }
    return spoken;
  }

  void hear_halves(const Part& part) {
    const Time third = part.span.length() / 3;
    const Time middle = sound_.quietest_within({part.span.begin + third, part.span.end - third});
    hear_again(part, {part.span.begin, middle}, 1us);
    hear_again(part, {middle, part.span.end}, 1us);
  }

  /// Whisper may pass over a sentence, and often leaves the last one to a later window.
  void hear_gaps(const Part& part, const std::vector<SpeechSegment>& spoken) {
    constexpr Time kPassedOver = 3s, kLeftOver = 1s;
    constexpr Time kSlack = 400ms;  // How far a segment's timestamps are trusted beyond its words.
    Time heard = part.span.begin;
    for (const SpeechSegment& segment : spoken) {
      const TimeSpan said{segment.words.front().span.begin, segment.words.back().span.end};
      hear_again(part, {heard, std::clamp(segment.span.begin, said.begin - kSlack, said.begin)}, kPassedOver);
      heard = std::clamp(segment.span.end, said.end, said.end + kSlack);
    }
    hear_again(part, {heard, part.span.end}, kLeftOver);
  }

  /// Each retry is on a shorter span, so the retries end.
  void hear_again(const Part& part, TimeSpan span, Time least_speech) {
    if (span.length() > part.span.length() - 200ms || sound_.speech_within(span) < least_speech) return;
    waiting_.push_front({part.passage, span});
  }

  const SpokenSound& sound_;
  std::vector<std::string> vocabulary_;
  std::unique_ptr<GreedyDecoder> decoder_;
  int64_t first_timestamp_;
  std::deque<Part> waiting_;
};

/// A few words are often taken for another language, so they are heard again in the one that is spoken most.
/// That language is logged unless it is `announced`, so that a corpus does not get a line for each video.
void settle_language(std::vector<Passage>& passages, PassageDecoder& decoder, std::string& announced) {
  constexpr size_t kWordsToTell = 10;
  std::map<std::string, size_t> words;
  for (const Passage& passage : passages) words[passage.language] += passage.words();
  const auto most = std::ranges::max_element(words, {}, [](const auto& entry) { return entry.second; });
  if (most == words.end() || most->second == 0) return;
  if (std::exchange(announced, most->first) != most->first)
    spdlog::info("The speech is in {}; if it is not, pass `narration.language`", language_name(most->first));
  std::vector<Passage*> doubtful;
  for (Passage& passage : passages) {
    if (passage.language == most->first || (passage.sure_of_speech && passage.words() >= kWordsToTell)) continue;
    doubtful.push_back(&(passage = {passage.span, most->first}));
  }
  if (!doubtful.empty()) decoder.decode_all(doubtful);
}

std::vector<Passage> decode_spans(PassageDecoder& decoder, const std::vector<TimeSpan>& spans,
                                  const std::string& language) {
  std::vector<Passage> passages(spans.size());
  std::vector<Passage*> all(spans.size());
  for (size_t i = 0; i < spans.size(); ++i) all[i] = &(passages[i] = {spans[i], language});
  decoder.decode_all(all);
  return passages;
}

std::vector<Word> words_in_order(Passage passage) {
  std::ranges::stable_sort(passage.segments, {}, [](const auto& segment) { return segment.words.front().span.begin; });
  std::vector<Word> words;
  for (SpeechSegment& segment : passage.segments) std::ranges::move(segment.words, std::back_inserter(words));
  return words;
}

class WhisperRecogniser : public SpeechRecogniser {
 public:
  WhisperRecogniser(const std::string& name_or_folder, const std::string& language)
      : model_(name_or_folder, language), language_(language) {}

  [[nodiscard]] std::string name() const override { return model_.name(); }
  [[nodiscard]] std::vector<std::filesystem::path> files() const override { return model_.paths(); }
  [[nodiscard]] RecognisedSpeech recognise(const SpokenSound& sound, const Compute& compute) const override {
    PassageDecoder decoder(sound, model_, compute);
    std::vector<Passage> passages = decode_spans(decoder, plan_windows(sound, decoder.longest_window()), language_);
    if (language_.empty()) settle_language(passages, decoder, announced_);
    RecognisedSpeech speech{.language = language_.empty() ? announced_ : language_};
    for (Passage& passage : passages)
      std::ranges::move(words_in_order(std::move(passage)), std::back_inserter(speech.words));
    return speech;
  }

  [[nodiscard]] std::vector<std::vector<Word>> recognise_alone(const SpokenSound& sound,
                                                               const std::vector<TimeSpan>& spans,
                                                               const std::string& language,
                                                               const Compute& compute) const override {
    PassageDecoder decoder(sound, model_, compute);
    std::vector<std::vector<Word>> words;
    for (Passage& passage : decode_spans(decoder, spans, language)) words.push_back(words_in_order(std::move(passage)));
    return words;
  }

  void try_out(const Compute& compute) const override {
    std::ignore = model_.vocabulary();
    const SoundWindow silence{.gives_up = [](const std::vector<DecodedToken>& tokens) { return !tokens.empty(); }};
    model_.load(compute)->decode({&silence, 1});
  }

 private:
  WhisperFiles model_;
  std::string language_;
  mutable std::string announced_;
};

}  // namespace

std::unique_ptr<SpeechRecogniser> fetch_whisper(const std::string& name_or_folder, const std::string& language) {
  return std::make_unique<WhisperRecogniser>(name_or_folder, language);
}

}  // namespace sav
