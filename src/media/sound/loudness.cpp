#include "media/sound/loudness.h"

#include <algorithm>
#include <cmath>
#include <map>

#include <fmt/format.h>
#include <spdlog/spdlog.h>

namespace sav {
namespace {

/// True peaks must stay under -1 dB after the AAC encoder, which adds to them.
constexpr double kCeilingDb = -2.5;

struct Loudness {
  double lufs = 0;
  double range = 0;  ///< In LU. Speech has several, and steady noise almost none.
};

Loudness measure_loudness(const std::vector<SoundPiece>& pieces, AudioInfo format, Time length,
                          const std::string& filters) {
  SoundMixer mixer(pieces, format);
  std::map<std::string, double> numbers = measure_sound([&mixer](std::span<float> samples) { mixer.read(samples); },
                                                        format, length, filters + ",ebur128=metadata=1:framelog=quiet");
  constexpr double kGate = -70;  // What the filter reports for silence.
  return {numbers.try_emplace("lavfi.r128.I", kGate).first->second, numbers["lavfi.r128.LRA"]};
}

/// The limiter works at four times the rate, to catch the peaks between samples.
std::string gain_and_limiter(double gain_db, int sample_rate) {
  return fmt::format("volume={:f}dB,aresample={},alimiter=limit={:f}:level=false:latency=true,aresample={}", gain_db,
                     4 * sample_rate, std::pow(10, kCeilingDb / 20), sample_rate);
}

}  // namespace

std::optional<std::string> loudness_filters(const std::vector<SoundPiece>& pieces, AudioInfo format, Time length,
                                            double lufs) {
  if (pieces.empty()) return std::nullopt;
  const Loudness recorded = measure_loudness(pieces, format, length, "anull");
  if (recorded.lufs <= -69 || (recorded.lufs < -50 && recorded.range < 2)) {
    spdlog::info("The sound is no more than faint noise, so it keeps its level");
    return std::nullopt;
  }

  // The limiter takes some loudness away again. Making up for more than this would crush the sound.
  constexpr double kMostMakeUpDb = 12, kNearEnough = 0.2;
  constexpr int kMostTrials = 5;
  const double plain_gain = lufs - recorded.lufs;
  double gain = plain_gain, last_gain = 0, last_reached = 0;
  for (int trial = 1;; ++trial) {
    const double reached = measure_loudness(pieces, format, length, gain_and_limiter(gain, format.sample_rate)).lufs;
    if (std::abs(lufs - reached) < kNearEnough || trial == kMostTrials ||
        (gain == plain_gain + kMostMakeUpDb && reached < lufs)) {
      spdlog::log(std::abs(lufs - reached) > 1 ? spdlog::level::warn : spdlog::level::info,
                  "The render is at {:.1f} LUFS; it was recorded at {:.1f}", reached, recorded.lufs);
      return gain_and_limiter(gain, format.sample_rate);
    }
    const double slope = trial == 1 ? 1 : std::clamp((reached - last_reached) / (gain - last_gain), 0.1, 1.0);
    last_gain = gain;
    last_reached = reached;
    gain = std::min(gain + (lufs - reached) / slope, plain_gain + kMostMakeUpDb);
  }
}

}  // namespace sav
