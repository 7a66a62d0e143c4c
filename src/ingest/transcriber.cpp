#include "ingest/transcriber.h"

#include <algorithm>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "core/files.h"
#include "core/progress.h"
#include "ingest/kept_file.h"
#include "ingest/soundtrack.h"
#include "ingest/speech_recogniser.h"
#include "narration/cleanup.h"
#include "narration/words.h"

namespace sav {
namespace {

using namespace std::chrono_literals;
using nlohmann::json;

constexpr StoredFormat kTranscriptFormat{"sav-transcript", 1};
constexpr Time kLeastWorthHearing = 1500ms;  // Less than this after the last sentence is its margin.
constexpr Time kPause = 1s;

/// The entry holds [[begin, end, text]...], in microseconds.
std::vector<Word> remembered(const IngestCache& cache, StoredFormat format, const std::string& subject,
                             const std::function<std::vector<Word>()>& make) {
  const KeptFile kept(cache, format, subject, [&](const KeptFile::Append& append) {
    json rows = json::array();
    for (const Word& word : make()) rows.push_back({word.span.begin.count(), word.span.end.count(), word.text});
    append(rows.dump(-1, ' ', /*ensure_ascii=*/false, json::error_handler_t::replace));
  });
  std::vector<Word> words;
  for (const json& row : json::parse(kept.text())) {
    words.push_back({{Time(row.at(0).get<int64_t>()), Time(row.at(1).get<int64_t>())}, row.at(2)});
  }
  return words;
}

/// The stretches of speech end to end. Whisper's time goes by the window, so silent handiwork then costs nothing.
class PackedSpeech {
 public:
  explicit PackedSpeech(std::vector<TimeSpan> spans) : spans_(std::move(spans)) {
    for (const TimeSpan& span : spans_) starts_.push_back(starts_.back() + span.length());
  }

  [[nodiscard]] Time length() const { return starts_.back(); }

  std::vector<float> read(SoundMixer& reader, TimeSpan window) const {
    std::vector<float> samples;
    for (size_t i = index_at(window.begin); i < spans_.size() && starts_[i] < window.end; ++i) {
      const TimeSpan part = window.overlap({starts_[i], starts_[i + 1]});
      const size_t count = part.length() * SpeechRecogniser::kSampleRate / 1s;
      samples.resize(samples.size() + count);
      reader.seek(spans_[i].begin + part.begin - starts_[i]);
      reader.read(std::span(samples).last(count));
    }
    return samples;
  }

  /// A word that lies across a join belongs to the stretch that has its middle.
  [[nodiscard]] TimeSpan to_file(TimeSpan packed) const {
    const size_t i = index_at(packed.begin + packed.length() / 2);
    const Time shift = spans_[i].begin - starts_[i];
    return {std::clamp(packed.begin + shift, spans_[i].begin, spans_[i].end),
            std::clamp(packed.end + shift, spans_[i].begin, spans_[i].end)};
  }

 private:
  [[nodiscard]] size_t index_at(Time packed) const {
    return std::upper_bound(starts_.begin() + 1, starts_.end() - 1, packed) - starts_.begin() - 1;
  }

  std::vector<TimeSpan> spans_;
  std::vector<Time> starts_{Time{}};
};

/// The alignment shares all time among the words, pauses too. Those mostly lie between sentences, so a sentence's first
/// and last words are drawn towards the rest of it.
std::vector<Word> without_pauses(std::vector<Word> words) {
  const auto opens = [&](size_t i) { return i == 0 || ends_sentence(words[i - 1].text); };
  for (size_t i = 0; i < words.size(); ++i) {
    TimeSpan& span = words[i].span;
    const Time slow_to_say = 150ms + 80ms * std::ssize(bare_word(words[i].text));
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
  return words;
}

std::vector<Word> hear(SoundMixer reader, const PackedSpeech& speech, SpeechRecogniser& recogniser) {
  std::vector<Word> words;
  Progress progress("Transcribing", speech.length().count());
  for (Time begin{}; begin < speech.length();) {
    const TimeSpan window{begin, std::min(begin + SpeechRecogniser::kWindow, speech.length())};
    std::vector<float> samples = speech.read(reader, window);
    // Whisper misses much of a quiet recording.
    float peak = 1e-6F;
    for (const float sample : samples) peak = std::max(peak, std::abs(sample));
    for (float& sample : samples) sample *= 0.9F / peak;

    const SpeechRecogniser::Heard heard = recogniser.recognise(samples);
    for (const Word& word : without_pauses(heard.words)) {
      words.push_back({speech.to_file({begin + word.span.begin, begin + word.span.end}), word.text});
    }
    const bool all_heard = heard.words.empty() || speech.length() - (begin + heard.until) < kLeastWorthHearing;
    const Time step = all_heard ? window.length() : std::clamp<Time>(heard.until, 1s, SpeechRecogniser::kWindow);
    begin += step;
    progress.advance(step.count());
  }
  return words;
}

/// A cue for each sentence, or each stretch between pauses.
void add_cues(const std::vector<Word>& words, const Clip& clip, Draft& draft) {
  for (size_t i = 0; i < words.size(); ++i) {
    const TimeSpan span{clip.to_shoot(words[i].span.begin), clip.to_shoot(words[i].span.end)};
    if (i == 0 || ends_sentence(words[i - 1].text) || words[i].span.begin - words[i - 1].span.end >= kPause) {
      draft.cues.push_back({.begin = span.begin});
    }
    DraftCue& cue = draft.cues.back();
    cue.marks.push_back({cue.text.size() + (words[i].text.starts_with(' ') ? 1 : 0), span.begin, span.end});
    cue.text += words[i].text;
    cue.end = span.end;
  }
}

}  // namespace

Narration transcribe(const Shoot& shoot, const fs::path& model, const std::string& language, const IngestCache& cache) {
  const Soundtrack soundtrack(shoot, cache);
  const std::string listener = fmt::format(" by {} in '{}'", cache.key_of(model), language);
  const auto listen = [&] {
    SpeechRecogniser recogniser(model, language);
    return hear(soundtrack.open(SpeechRecogniser::kSampleRate), PackedSpeech(soundtrack.speech()), recogniser);
  };
  Draft draft;
  add_cues(remembered(cache, kTranscriptFormat, soundtrack.key() + listener, listen),
           {.offset = soundtrack.span().begin}, draft);
  return clean_up(std::move(draft)).narration;
}

}  // namespace sav
