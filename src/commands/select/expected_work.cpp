#include "commands/select/expected_work.h"

#include <algorithm>

#include "analysis/skimmer.h"
#include "core/files.h"
#include "media/probe/card_proxy.h"

namespace sav {
namespace {

// Seconds on the two cores of docs/performance.md.
constexpr double kDecodePerMegapixel = 0.003;
constexpr double kRenderPerMegapixel = 0.013;
constexpr double kProxyPerFrame = 0.0015;
constexpr double kEncoderPerSample = 0.032;
constexpr double kWhisperPerSecond = 0.06;
/// The shares of the decoding and of the samples that skimming does.
constexpr double kSkimmedDecoding = 0.24, kSkimmedSamples = 0.7;

double frames_of(const MediaInfo& media) { return to_seconds(media.duration) * media.video->rate.fps(); }

double megapixels_of(const MediaInfo& media) {
  return frames_of(media) * media.video->width * media.video->height / 1e6;
}

bool has_card_proxy(const MediaInfo& media) { return !card_proxy_path(media.path).empty(); }

double analysis_seconds(const MediaInfo& media, const FrameOptions& frames) {
  const double decoding = kDecodePerMegapixel * megapixels_of(media);
  const double encoding = kEncoderPerSample * to_seconds(media.duration) * frames.rate().fps();
  if (!is_skimmed(media, frames)) return decoding + encoding;
  return kSkimmedSamples * encoding + (has_card_proxy(media) ? 0 : kSkimmedDecoding * decoding);
}

double proxy_seconds(const MediaInfo& media) {
  return has_card_proxy(media) ? 0 : kDecodePerMegapixel * megapixels_of(media) + kProxyPerFrame * frames_of(media);
}

void expect_written(RunProgress& progress, const Outputs& outputs, double finished_megapixels, double proxies) {
  const auto writes = [&](const char* extension) {
    return std::ranges::count(outputs.files, extension, extension_of) > 0;
  };
  progress.expect(RunStep::kRender, writes(".mp4") ? kRenderPerMegapixel * finished_megapixels : 0);
  progress.expect(RunStep::kProxies, writes(".html") ? proxies : 0);
}

}  // namespace

void expect_all_steps(RunProgress& progress, const std::vector<Device>& devices, const FrameOptions& frames,
                      const Outputs& outputs, bool transcribes) {
  double analysis = 0, proxies = 0, largest = 0;
  Time longest_sound{};
  for (const Device& device : devices) {
    double megapixels = 0;
    Time sound{};
    for (const Recording& recording : device.recordings) {
      if (recording.has_sound()) sound += recording.length();
      for (const Clip& file : recording.files) {
        if (!device.is_camera) break;
        analysis += analysis_seconds(file.media, frames);
        proxies += proxy_seconds(file.media);
        megapixels += megapixels_of(file.media);
      }
    }
    largest = std::max(largest, megapixels);
    longest_sound = std::max(longest_sound, sound);
  }
  progress.expect(RunStep::kPictures, analysis);
  expect_transcription(progress, transcribes ? longest_sound : Time{});
  expect_written(progress, outputs, largest, proxies);
}

void expect_transcription(RunProgress& progress, Time speech) {
  progress.expect(RunStep::kSpeech, kWhisperPerSecond * to_seconds(speech));
}

void expect_outputs(RunProgress& progress, const Edit& edit, const Outputs& outputs) {
  double proxies = 0;
  for (const Camera& camera : edit.shoot.cameras) {
    for (const Clip& clip : camera.clips) proxies += proxy_seconds(clip.media);
  }
  expect_written(progress, outputs, 1e-6 * edit.width * edit.height * edit.frame_count(), proxies);
}

}  // namespace sav
