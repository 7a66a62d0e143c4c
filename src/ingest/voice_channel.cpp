#include "ingest/voice_channel.h"

#include <cmath>
#include <numeric>

#include <spdlog/spdlog.h>

#include "core/fail.h"
#include "core/text.h"
#include "ingest/clock_fit.h"
#include "ingest/kept_file.h"
#include "media/audio_reader.h"
#include "sav/sources.h"

namespace sav {
namespace {

constexpr StoredFormat kFormat{"sav-voice-channel", 1};

constexpr AudioInfo kListening{8000, 1};
constexpr Time kExcerpt = std::chrono::seconds(4);
constexpr Time kSyllable = std::chrono::milliseconds(50);
constexpr int64_t kMaxExcerpts = 40;
constexpr double kFloor = 1e-8;  ///< Power: 80 dB under full scale.

/// A close voice rises far above its pauses. Hiss, hum, music and timecode hardly do, however loud they are.
double voice_score(const MediaInfo& media, int channel) {
  AudioReader reader(media, kListening, {0, channel});
  const int64_t excerpts = std::clamp<int64_t>(media.duration / kExcerpt, 1, kMaxExcerpts);
  const int64_t syllables = std::min(kExcerpt, media.duration) / kSyllable;
  std::vector<float> samples(std::llround(to_seconds(kSyllable) * kListening.sample_rate));
  std::vector<double> levels;
  levels.reserve(excerpts * syllables);
  for (int64_t excerpt = 0; excerpt < excerpts; ++excerpt) {
    reader.seek(media.duration * excerpt / excerpts);
    for (int64_t i = 0; i < syllables; ++i) {
      reader.read(samples);
      const double power = std::inner_product(samples.begin(), samples.end(), samples.begin(), 0.0) / samples.size();
      levels.push_back(10 * std::log10((std::isfinite(power) ? power : 0) + kFloor));
    }
  }
  const double loud = quantile(levels, 0.95), quiet = quantile(levels, 0.1);
  return loud - quiet + loud / 4;  // Of two copies at different gains, the louder wins.
}

int find_voice(const MediaInfo& media, int channels, const IngestCache& cache) {
  const std::string subject = fmt::format("first {} channels of {}", channels, cache.key_of(media.path));
  const KeptFile kept(cache, kFormat, subject, [&](const KeptFile::Append& append) {
    std::vector<double> scores(channels);
    for (int channel = 0; channel < channels; ++channel) scores[channel] = voice_score(media, channel);
    append(std::to_string(std::ranges::max_element(scores) - scores.begin()));
  });
  return std::stoi(kept.text());
}

}  // namespace

void choose_channel(std::vector<Device>& devices, std::optional<int> wanted, const IngestCache& cache) {
  const auto device = std::ranges::find_if(devices, &Device::is_soundtrack);
  if (device == devices.end()) {
    if (wanted) fail("--audio-channel chooses a channel of --audio; name the recorder or a camera there");
    return;
  }
  if (wanted == kAllChannels) return;
  std::vector<const MediaInfo*> files;
  for (const DeviceRecording& recording : device->recordings) {
    for (const Clip& file : recording.files) {
      if (file.media.audio) files.push_back(&file.media);
    }
  }
  const MediaInfo& narrowest =
      *std::ranges::min(files, {}, [](const MediaInfo* file) { return file->audio->channels; });
  const int channels = narrowest.audio->channels;
  if (wanted && (*wanted < 0 || *wanted >= channels)) {
    fail_in(narrowest.path, "has {}, so --audio-channel {} is not there; choose from 1 to {}",
            counted(channels, "sound channel"), *wanted + 1, channels);
  }
  device->channel = wanted;
  if (wanted || channels <= 2) return;
  device->channel = find_voice(*std::ranges::max(files, {}, &MediaInfo::duration), channels, cache);
  spdlog::info("The voice of {} is on channel {} of {}; --audio-channel chooses another, or all", device->name,
               *device->channel + 1, channels);
}

}  // namespace sav
