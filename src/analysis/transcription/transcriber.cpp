#include "analysis/transcription/transcriber.h"

#include <nlohmann/json.hpp>

#include "analysis/transcription/languages.h"
#include "analysis/transcription/verbatim.h"
#include "analysis/transcription/whisper_files.h"
#include "analysis/transcription/whisper_recogniser.h"
#include "core/fail.h"
#include "core/hash.h"
#include "ingest/sound/speech_finder.h"
#include "narration/cleanup.h"
#include "narration/words.h"

namespace sav {
namespace {

using namespace std::chrono_literals;

/// Raise it when the same sound would give other words.
constexpr int kVersion = 2;

/// As [[begin, end, text]...], in microseconds.
ArrayFile to_entry(const std::vector<Word>& words) {
  nlohmann::json rows = nlohmann::json::array();
  for (const Word& word : words) rows.push_back({word.span.begin.count(), word.span.end.count(), word.text});
  return {.metadata = {{"words", rows.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace)}}};
}

std::vector<Word> words_in(const ArrayFile& entry) {
  std::vector<Word> words;
  for (const nlohmann::json& row : nlohmann::json::parse(entry.metadata.at("words"))) {
    words.push_back({{Time(row.at(0).get<int64_t>()), Time(row.at(1).get<int64_t>())}, row.at(2)});
  }
  return words;
}

/// An utterance for each sentence, or each stretch between pauses. `shift` is added to the words' times.
Narration narration_from_words(const std::vector<Word>& words, Time shift) {
  constexpr Time kPause = 1s;
  RawNarration raw;
  for (size_t i = 0; i < words.size(); ++i) {
    const TimeSpan span{words[i].span.begin + shift, words[i].span.end + shift};
    if (i == 0 || ends_sentence(words[i - 1].text) || words[i].span.begin - words[i - 1].span.end >= kPause) {
      raw.utterances.push_back({.begin = span.begin});
    }
    RawUtterance& utterance = raw.utterances.back();
    utterance.marks.push_back({utterance.text.size() + (words[i].text.starts_with(' ') ? 1 : 0), span.begin, span.end});
    utterance.text += words[i].text;
    utterance.end = span.end;
  }
  return clean_up(std::move(raw)).narration;
}

SpokenSound spoken_sound(const Soundtrack& soundtrack) {
  const auto read = [mixer = std::make_shared<SoundMixer>(soundtrack.open(SpokenSound::kSampleRate))](TimeSpan part) {
    std::vector<float> samples(part.length() * SpokenSound::kSampleRate / 1s);
    mixer->seek(part.begin);
    mixer->read(samples);
    return samples;
  };
  return {{{}, soundtrack.length()}, soundtrack.speech(), read};
}

}  // namespace

Transcriber::Transcriber(const NarrationOptions& options, const Compute& compute, Cache cache)
    : compute_(compute), cache_(std::move(cache)) {
  if (!options.transcribe || !options.file.empty()) return;
  source_ = whisper_source(options.whisper);
  language_ = language_code(options.language);
}

std::map<std::string, std::string> Transcriber::stored_options() const {
  if (!is_wanted()) return {};
  const bool is_folder = std::filesystem::is_directory(source_);
  return {{"whisper", is_folder ? std::filesystem::absolute(source_).string() : source_}, {"language", language_}};
}

void Transcriber::prepare(const Soundtrack& soundtrack, const std::function<void()>& fetch_others) {
  if (model_ || soundtrack.speech().empty()) return;
  const auto explained = [](const std::exception& error) {
    return fmt::format(
        "{}. The soundtrack seems to have speech, which needs this model; to go by the pictures alone, "
        "pass `narration.transcribe = false`",
        error.what());
  };
  try {
    model_ = fetch_whisper(source_, language_);
    if (fetch_others) fetch_others();
  } catch (const SystemError& error) {
    throw SystemError(explained(error));
  } catch (const Error& error) {
    throw Error(explained(error));
  }
}

nlohmann::json Transcriber::recipe() const {
  nlohmann::json recipe{{"version", kVersion},
                        {"speech_finder", kSpeechFinderVersion},
                        {"language", language_},
                        {"precision", compute_.precision()}};
  for (const std::filesystem::path& file : model_->files()) recipe["model"].push_back(cache_.key_of(file));
  return recipe;
}

ArrayFile Transcriber::first_hearing(const Soundtrack& soundtrack) const {
  return cache_.folder("transcript", recipe()).load_or_make(soundtrack.key(), [&] {
    const RecognisedSpeech speech = model_->recognise(spoken_sound(soundtrack), compute_);
    ArrayFile entry = to_entry(speech.words);
    entry.metadata["language"] = speech.language;
    return entry;
  });
}

Narration Transcriber::transcribe(const Soundtrack& soundtrack, Time start) {
  prepare(soundtrack);
  return soundtrack.speech().empty() ? Narration() : narration_from_words(words_in(first_hearing(soundtrack)), start);
}

Narration Transcriber::transcribe_verbatim(const Soundtrack& soundtrack, Time start, const std::vector<Burst>& bursts) {
  prepare(soundtrack);
  if (soundtrack.speech().empty()) return {};
  ArrayFile first = first_hearing(soundtrack);
  const Narration smooth = narration_from_words(parted_at_breaks(words_in(first)), start);
  std::vector<Word> words;
  for (const Utterance& sentence : fit_to_bursts(smooth, bursts)) {
    std::string text;
    for (const Word& word : sentence.words) {
      const size_t before = text.size();
      append_word(text, word.text);
      words.push_back({word.span, (before == 0 ? " " : "") + text.substr(before)});
    }
  }
  const std::vector<TimeSpan> phrases = doubtful_phrases(words, bursts);
  if (phrases.empty()) return narration_from_words(words, {});

  // Each phrase is an entry of its own, so none is heard twice.
  constexpr Time kMargin = 140ms;
  const CacheFolder folder = cache_.folder("phrases", recipe());
  const auto window_of = [&](TimeSpan phrase) {
    return TimeSpan{phrase.begin - start - kMargin, phrase.end - start + kMargin}.overlap({{}, soundtrack.length()});
  };
  const auto key_of = [&](TimeSpan window) {
    return hash_bytes(fmt::format("{} {} {}", soundtrack.key(), window.begin.count(), window.end.count()));
  };
  std::vector<std::vector<Word>> heard(phrases.size());
  std::vector<TimeSpan> windows;
  std::vector<size_t> missing;
  for (size_t i = 0; i < phrases.size(); ++i) {
    if (const std::optional<ArrayFile> entry = folder.load(key_of(window_of(phrases[i])))) {
      heard[i] = words_in(*entry);
    } else {
      windows.push_back(window_of(phrases[i]));
      missing.push_back(i);
    }
  }
  if (!missing.empty()) {
    const std::string& language = first.metadata["language"];
    const auto fresh =
        model_->recognise_alone(spoken_sound(soundtrack), windows, language.empty() ? language_ : language, compute_);
    for (size_t i = 0; i < missing.size(); ++i) folder.save(key_of(windows[i]), to_entry(heard[missing[i]] = fresh[i]));
  }
  for (std::vector<Word>& phrase : heard) {
    for (Word& word : phrase) word.span = {word.span.begin + start, word.span.end + start};
  }
  return narration_from_words(with_phrases_replaced(words, phrases, heard), {});
}

std::string Transcriber::try_model() const {
  const std::unique_ptr<SpeechRecogniser> model = fetch_whisper(source_, language_);
  model->try_out(compute_);
  return model->name();
}

}  // namespace sav
