#include "analysis/transcription/transcriber.h"

#include <nlohmann/json.hpp>

#include "analysis/transcription/languages.h"
#include "analysis/transcription/whisper_files.h"
#include "analysis/transcription/whisper_recogniser.h"
#include "core/fail.h"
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

Narration Transcriber::transcribe(const Soundtrack& soundtrack, Time start) {
  prepare(soundtrack);
  if (soundtrack.speech().empty()) return {};
  nlohmann::json recipe{{"version", kVersion},
                        {"speech_finder", kSpeechFinderVersion},
                        {"language", language_},
                        {"precision", compute_.precision()}};
  for (const std::filesystem::path& file : model_->files()) recipe["model"].push_back(cache_.key_of(file));

  const ArrayFile entry = cache_.folder("transcript", recipe).load_or_make(soundtrack.key(), [&] {
    SoundMixer mixer = soundtrack.open(SpokenSound::kSampleRate);
    const auto read = [&](TimeSpan part) {
      std::vector<float> samples(part.length() * SpokenSound::kSampleRate / 1s);
      mixer.seek(part.begin);
      mixer.read(samples);
      return samples;
    };
    return to_entry(model_->recognise({{{}, soundtrack.length()}, soundtrack.speech(), read}, compute_));
  });
  return narration_from_words(words_in(entry), start);
}

std::string Transcriber::try_model() const {
  const std::unique_ptr<SpeechRecogniser> model = fetch_whisper(source_, language_);
  model->try_out(compute_);
  return model->name();
}

}  // namespace sav
