#include "pipeline/transcription.h"

#include <spdlog/spdlog.h>

#include "core/fail.h"
#include "core/files.h"
#include "core/interrupt.h"
#include "core/text.h"
#include "hub/hub.h"
#include "ingest/soundtrack.h"
#include "ingest/speech_recogniser.h"
#include "ingest/transcriber.h"

namespace sav {
namespace {

constexpr const char* kWhisperModels = "ggerganov/whisper.cpp";
constexpr const char* kDefaultWhisper = "base";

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

Transcription::Transcription(NarrationOptions options) : options_(std::move(options)) {
  options_.transcribe = options_.transcribe && options_.file.empty();
  options_.language = to_lower(options_.language);
  if (options_.language == "auto") options_.language.clear();
  if (!options_.transcribe) return;
  SpeechRecogniser::check_language(options_.language);
  if (!options_.whisper.empty()) SpeechRecogniser::check_model(whisper_model(options_.whisper));
}

Narration Transcription::run(const Shoot& shoot, const IngestCache& cache) const {
  if (!options_.transcribe || speech_in_soundtrack(shoot, cache).empty()) return {};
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

}  // namespace sav
