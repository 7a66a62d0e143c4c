#include "voice.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "media/probe/probe.h"
#include "media/render/mp4_writer.h"
#include "media/sound/audio_reader.h"
#include "script.h"

namespace sav::demo {

Voice::Voice(const std::filesystem::path& recording) : samples_(static_cast<size_t>(kLength * kMp4SampleRate)) {
  AudioReader(probe(recording), {kMp4SampleRate, 1}).read(samples_);
}

double Voice::mouth(double t) const {
  constexpr size_t kWindow = kMp4SampleRate / 20;
  constexpr double kShut = 0.005, kWideOpen = 0.1;  // Root mean squares.
  const size_t first = std::min(static_cast<size_t>(t * kMp4SampleRate), samples_.size() - kWindow);
  const std::span heard = samples().subspan(first, kWindow);
  const double power = std::inner_product(heard.begin(), heard.end(), heard.begin(), 0.0) / kWindow;
  return ease(std::sqrt(power), kShut, kWideOpen);
}

}  // namespace sav::demo
