#include "ingest/channel_meter.h"

#include <cmath>

#include "ingest/track_levels.h"

namespace sav {
namespace {

/// Linear timecode has 80 bits a frame, at 24 to 30 frames a second. Its sign changes after each bit, and in the middle
/// of a one. Each frame ends in twelve ones, and most of its other bits are zeros.
bool is_linear_timecode(std::span<const float> samples) {
  constexpr double kBit = ChannelMeter::kSampleRate / 2150.0;  // In samples, and right to within 12%.
  int whole = 0, halves = 0, others = 0;
  double last = -1;
  for (size_t i = 1; i < samples.size(); ++i) {
    if ((samples[i] < 0) == (samples[i - 1] < 0)) continue;
    const double crossing = static_cast<double>(i) - samples[i] / (samples[i] - samples[i - 1]);
    const double bits = (crossing - last) / kBit;
    if (last >= 0) ++(std::abs(bits - 1) < 0.22 ? whole : std::abs(bits - 0.5) < 0.15 ? halves : others);
    last = crossing;
  }
  return whole >= 30 && halves >= 20 && others <= 4;
}

}  // namespace

void ChannelMeter::add(std::span<const float> hop) {
  constexpr float kShare = 0.06F;  // A corner near 160 Hz, under which lie wind and the mains.
  double energy = 0;
  for (float sample : hop) {
    sample += 1e-6F;  // Keeps the filter from decaying into denormal numbers, which are slow.
    for (float& low : lows_) {
      low += kShare * (sample - low);
      sample -= low;
    }
    energy += sample * sample;
  }
  const double level = 10 * std::log10(energy / static_cast<double>(hop.size()) + 1e-13);
  levels_.push_back(static_cast<int8_t>(std::lround(std::clamp<double>(level, TrackLevels::kSilent, 100))));
  timecode_hops_ += is_linear_timecode(hop) ? 1 : 0;

  halved_.resize(hop.size() / 2);
  for (size_t i = 0; i < halved_.size(); ++i) halved_[i] = (hop[2 * i] + hop[2 * i + 1]) / 2;
  speech_.add(halved_);
}

std::vector<int8_t> ChannelMeter::levels() const {
  const int64_t sounding = std::ssize(levels_) - std::ranges::count(levels_, TrackLevels::kSilent);
  return 4 * timecode_hops_ > sounding ? std::vector<int8_t>(levels_.size(), TrackLevels::kSilent) : levels_;
}

}  // namespace sav
