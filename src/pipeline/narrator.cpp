#include "pipeline/narrator.h"

#include <algorithm>

#include <spdlog/spdlog.h>

#include "core/fail.h"
#include "core/files.h"
#include "core/interrupt.h"
#include "core/text.h"
#include "hub/hub.h"
#include "ingest/speech_recogniser.h"
#include "ingest/transcriber.h"
#include "narration/srt_writer.h"

namespace sav {
namespace {

constexpr const char* kWhisperModels = "ggerganov/whisper.cpp";
constexpr const char* kDefaultWhisper = "base";

void retime(Narration& narration, const Clip& clock, Time (Clip::*convert)(Time) const) {
  const auto move = [&](TimeSpan& span) { span = {(clock.*convert)(span.begin), (clock.*convert)(span.end)}; };
  for (Cue& cue : narration) {
    move(cue.span);
    for (Word& word : cue.words) move(word.span);
  }
}

/// A soundtrack without any speech proves nothing: the narration may be a script for a voice-over.
void warn_of_unspoken(const Narration& narration, const std::vector<TimeSpan>& speech, const fs::path& file) {
  if (speech.empty()) return;
  std::vector<Time> unspoken;
  for (const Cue& cue : narration) {
    const auto next = std::ranges::upper_bound(speech, cue.span.begin, {}, &TimeSpan::end);
    if (next == speech.end() || next->begin >= cue.span.end) unspoken.push_back(cue.span.begin);
  }
  if (unspoken.empty()) return;
  spdlog::warn(
      "{}: the soundtrack has no speech under {} of {}, the first at {}. Remove invented text, or pass "
      "--narration-clock if the times follow another file",
      file.string(), unspoken.size(), counted(std::ssize(narration), "cue"), format_time(unspoken.front()));
}

bool names_a_file(const std::string& name) { return name.find('/') != std::string::npos || name.ends_with(".bin"); }

}  // namespace

fs::path whisper_model(const std::string& name) {
  if (names_a_file(name)) return name;
  const std::string size = name.empty() ? kDefaultWhisper : to_lower(name);
  const std::optional<fs::path> file = ModelFiles(kWhisperModels).find(fmt::format("ggml-{}.bin", size));
  if (!file)
    fail(
        "the Whisper model {} is neither in the cache nor to be had from {}; pass --whisper tiny, base, small, medium, "
        "large-v3-turbo or a .bin file",
        size, kWhisperModels);
  return *file;
}

Narrator::Narrator(NarrationOptions options) : options_(std::move(options)) {
  options_.language = to_lower(options_.language);
  if (options_.language == "auto") options_.language.clear();
  if (!options_.file.empty()) {
    from_file_ = read_narration(options_.file);
  } else if (options_.transcribe) {
    SpeechRecogniser::check_language(options_.language);
    if (!options_.whisper.empty()) SpeechRecogniser::check_model(whisper_model(options_.whisper));
  }
}

void Narrator::check(const Shoot& shoot) const { std::ignore = clock_of(shoot); }

Clip Narrator::clock_of(const Shoot& shoot) const {
  const std::string& name = options_.clock;
  if (name.empty()) return shoot.sound.empty() ? Clip{} : shoot.sound.front();
  std::vector<Clip> clips = shoot.sound;
  for (const Camera& camera : shoot.cameras) {
    if (to_lower(camera.name) == to_lower(name)) return camera.clips.front();
    clips.insert(clips.end(), camera.clips.begin(), camera.clips.end());
  }
  std::error_code absent;
  for (const Clip& clip : clips) {
    if (fs::equivalent(clip.media.path, name, absent)) return clip;
  }
  fail("--narration-clock {} is no camera or file of this shoot; give a camera's name or a file's path", name);
}

Narration Narrator::narrate(const Shoot& shoot, const IngestCache& cache) const {
  if (options_.file.empty()) return options_.transcribe ? transcribe_speech(shoot, cache) : Narration{};
  Narration narration = from_file_;
  retime(narration, clock_of(shoot), &Clip::to_shoot);
  warn_of_unspoken(narration, speech_in_soundtrack(shoot, cache), options_.file);
  return narration;
}

Narration Narrator::transcribe_speech(const Shoot& shoot, const IngestCache& cache) const {
  if (speech_in_soundtrack(shoot, cache).empty()) return {};
  fs::path model;
  try {
    model = whisper_model(options_.whisper);
  } catch (const std::runtime_error& error) {
    throw_if_interrupted();
    // A model that was asked for has been checked already. The default one is a help, and no condition of an edit.
    spdlog::warn(
        "the speech is not transcribed, for lack of a model ({}). Pass --whisper FILE, --narration or --no-transcribe",
        error.what());
    return {};
  }
  return transcribe(shoot, model, options_.language, cache);
}

std::string Narrator::to_file(Narration narration, const Shoot& shoot) const {
  retime(narration, clock_of(shoot), &Clip::to_file);
  return to_srt(narration);
}

}  // namespace sav
