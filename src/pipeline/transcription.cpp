#include "pipeline/transcription.h"

#include <nlohmann/json.hpp>

#include "core/fail.h"
#include "ingest/kept_file.h"
#include "ingest/soundtrack.h"
#include "ingest/speech_finder.h"
#include "narration/cleanup.h"
#include "narration/words.h"
#include "pipeline/speech/languages.h"
#include "pipeline/speech/recogniser.h"

namespace sav {
namespace {

using namespace std::chrono_literals;

/// An entry holds [[begin, end, text]...], in microseconds. Raise the version when the same sound gives other words.
constexpr StoredFormat kTranscriptFormat{"sav-transcript", 2};

std::vector<Word> remembered_words(const IngestCache& cache, const std::string& subject,
                                   const std::function<std::vector<Word>()>& recognise) {
  const KeptFile kept(cache, kTranscriptFormat, subject, [&](const KeptFile::Append& append) {
    nlohmann::json rows = nlohmann::json::array();
    for (const Word& word : recognise()) rows.push_back({word.span.begin.count(), word.span.end.count(), word.text});
    append(rows.dump(-1, ' ', /*ensure_ascii=*/false, nlohmann::json::error_handler_t::replace));
  });
  std::vector<Word> words;
  for (const nlohmann::json& row : nlohmann::json::parse(kept.text())) {
    words.push_back({{Time(row.at(0).get<int64_t>()), Time(row.at(1).get<int64_t>())}, row.at(2)});
  }
  return words;
}

/// A cue for each sentence, or each stretch between pauses. `shift` is added to the words' times.
Narration narration_from_words(const std::vector<Word>& words, Time shift) {
  constexpr Time kPause = 1s;
  Draft draft;
  for (size_t i = 0; i < words.size(); ++i) {
    const TimeSpan span{words[i].span.begin + shift, words[i].span.end + shift};
    if (i == 0 || ends_sentence(words[i - 1].text) || words[i].span.begin - words[i - 1].span.end >= kPause) {
      draft.cues.push_back({.begin = span.begin});
    }
    DraftCue& cue = draft.cues.back();
    cue.marks.push_back({cue.text.size() + (words[i].text.starts_with(' ') ? 1 : 0), span.begin, span.end});
    cue.text += words[i].text;
    cue.end = span.end;
  }
  return clean_up(std::move(draft)).narration;
}

}  // namespace

Transcription::Transcription(const NarrationOptions& options, const Workbench& bench) : bench_(bench) {
  if (!options.transcribe || !options.file.empty()) return;
  source_ = whisper_source(options.whisper);
  language_ = language_code(options.language);
}

void Transcription::prepare(const Shoot& shoot, const std::function<void()>& fetch_others) {
  if (source_.empty() || model_ || Soundtrack(shoot, bench_.ingest_cache()).speech().empty()) return;
  const auto explained = [](const std::exception& error) {
    return fmt::format(
        "{}. The soundtrack seems to have speech, which needs this model; to cut by the pictures alone, "
        "pass --no-transcribe",
        error.what());
  };
  try {
    model_.emplace(source_, language_);
    if (fetch_others) fetch_others();
  } catch (const SystemError& error) {
    throw SystemError(explained(error));
  } catch (const Error& error) {
    throw Error(explained(error));
  }
}

Narration Transcription::run(const Shoot& shoot) {
  prepare(shoot);
  if (!model_) return {};
  const IngestCache cache = bench_.ingest_cache();
  const Soundtrack soundtrack(shoot, cache);
  std::string subject = fmt::format("{}, speech finder {}, in '{}', in {} by", soundtrack.key(), kSpeechFinderVersion,
                                    language_, bench_.compute.precision());
  for (const std::filesystem::path& file : model_->paths()) subject += " " + cache.key_of(file);
  const auto recognise = [&] {
    SoundMixer mixer = soundtrack.open(SpokenSound::kSampleRate);
    const auto read = [&](TimeSpan part) {
      std::vector<float> samples(part.length() * SpokenSound::kSampleRate / 1s);
      mixer.seek(part.begin);
      mixer.read(samples);
      return samples;
    };
    return recognise_speech({{{}, soundtrack.span().length()}, soundtrack.speech(), read}, *model_, language_,
                            bench_.compute);
  };
  return narration_from_words(remembered_words(cache, subject, recognise), soundtrack.span().begin);
}

std::string Transcription::try_model() const {
  const WhisperFiles model(source_, language_);
  std::ignore = model.vocabulary();
  const SoundWindow silence{.gives_up = [](const std::vector<DecodedToken>& tokens) { return !tokens.empty(); }};
  model.load(bench_.compute)->decode({&silence, 1});
  return model.name();
}

}  // namespace sav
