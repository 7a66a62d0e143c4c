#include <functional>

#include "analysis/shoot_analyzer.h"
#include "analysis/transcription/transcriber.h"
#include "commands/select/shot_chooser.h"
#include "core/files.h"
#include "core/interrupt.h"
#include "media/probe/probe.h"
#include "media/render/mp4_writer.h"
#include "sav/select.h"

namespace sav {
namespace {

SetupCheck attempt(std::string subject, const std::function<std::string()>& trial) {
  try {
    return {subject, true, trial()};
  } catch (const std::exception& error) {
    throw_if_interrupted();
    return {std::move(subject), false, error.what()};
  }
}

std::string try_ffmpeg(const fs::path& folder) {
  const StagedFile scratch(folder / "check.mp4");
  const ImageSize size{64, 64};
  Mp4Writer writer(scratch.staging_path(), {.size = size});
  writer.write_frame(Image{size, std::vector<uint8_t>(size_t{3} * size.width * size.height)});
  writer.finish();
  probe(scratch.staging_path());
  return "writes and reads H.264 and AAC";
}

}  // namespace

std::vector<SetupCheck> check_setup(const SelectOptions& options) {
  const StoredModel model = load_editing_model(options.model);
  const RunContext context(options.run, model.settings);
  const ShotChooser chooser(model, context);
  std::vector<SetupCheck> checks{
      {"device", true, fmt::format("{} in {}", context.compute.device.str(), context.compute.precision())},
      attempt("cache",
              [&] {
                const StagedFile scratch(context.cache.root() / "check");
                return fmt::format("{}, with {} GB free", context.cache.root().string(),
                                   fs::space(context.cache.root()).available / 1'000'000'000);
              }),
      attempt("FFmpeg", [] { return try_ffmpeg(fs::temp_directory_path()); }),
      attempt("frame encoder",
              [&] { return ShootAnalyzer(context.analysis(), model).encoders().at("frames").reference(); })};
  if (chooser.uses_narration()) {
    checks.push_back(attempt("text encoder", [&] {
      const EncoderIdentity identity = TextAnalyzer(context.analysis()).identity();
      if (model.encoders.contains("text")) model.require_encoder("text", identity);
      return identity.reference();
    }));
  }
  if (options.narration.transcribe && options.narration.file.empty()) {
    checks.push_back(
        attempt("Whisper", [&] { return Transcriber(options.narration, context.compute, context.cache).try_model(); }));
  }
  return checks;
}

}  // namespace sav
