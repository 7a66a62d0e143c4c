#include "ingest/sync/audio_fingerprint.h"

#include <cmath>
#include <numbers>
#include <numeric>

#include "core/hash.h"
#include "media/sound/fourier.h"

namespace sav {
namespace {

constexpr int kWindow = 256;  ///< Samples.
/// In bins of 31.25 Hz. The low bands are narrow enough to follow a voice's harmonics.
constexpr std::array<int, kBands + 1> kBandEdges{4, 6, 8, 11, 14, 17, 21, 25, 30, 36, 43, 51, 60, 71, 84, 99, 116};
constexpr float kStepsPerDecibel = 8;
/// So that a slammed door counts no more than a syllable.
constexpr float kMaxChangeDb = 8;
/// A band this far under the whole, 40 dB, holds only leakage and coding noise.
constexpr float kRelativeFloor = 1e-4F;
constexpr float kSilence = 1e-10F;
/// Every file begins and ends abruptly, which must not pass for an event that two files share.
constexpr int64_t kEdgeHops = 20;
constexpr int64_t kHopsPerBlock = 1000;

class Fingerprinter {
 public:
  Fingerprinter() {
    for (int i = 0; i < kWindow; ++i)
      taper_[i] = static_cast<float>(1 - std::cos(2 * std::numbers::pi * i / kWindow)) / 2;
  }

  /// Takes the next hop's samples.
  FingerprintHop next(std::span<const float> samples) {
    FingerprintHop hop{};
    std::shift_left(slopes_.begin(), slopes_.end(), kSamplesPerHop);
    for (int i = 0; i < kSamplesPerHop; ++i) {
      // A float file can hold anything.
      const float sample = std::abs(samples[i]) < 1e6F ? samples[i] : 0;
      slopes_[kWindow - kSamplesPerHop + i] = sample - last_;  // Wind and rumble have little slope.
      hop.rises[i / 8] |= static_cast<uint8_t>(sample > last_) << (i % 8);
      last_ = sample;
    }
    const Bands levels = measure();
    Bands change{};
    for (int band = 0; band < kBands; ++band) {
      change[band] = std::clamp(levels[band] - before_[0][band], -kMaxChangeDb, kMaxChangeDb);
    }
    before_ = {before_[1], levels};
    // All bands rise together at any onset, so what they share says least about which onset it is.
    const float shared = std::reduce(change.begin(), change.end()) / kBands / 2;
    for (int band = 0; band < kBands; ++band) {
      hop.change[band] = static_cast<int8_t>(std::lrint((change[band] - shared) * kStepsPerDecibel));
    }
    return hop;
  }

 private:
  using Bands = std::array<float, kBands>;

  /// In decibels.
  Bands measure() {
    std::ranges::transform(slopes_, taper_, fourier_.signal().begin(), std::multiplies());
    fourier_.forward();
    const std::span spectrum = fourier_.spectrum();
    Bands power{};
    for (int band = 0; band < kBands; ++band) {
      for (int bin = kBandEdges[band]; bin < kBandEdges[band + 1]; ++bin) {
        power[band] += spectrum[bin].real() * spectrum[bin].real() + spectrum[bin].imag() * spectrum[bin].imag();
      }
    }
    const float floor = kSilence + kRelativeFloor * std::reduce(power.begin(), power.end());
    for (float& level : power) level = 10 / std::numbers::ln10_v<float> * std::log(level + floor);
    return power;
  }

  Fourier fourier_{kWindow};
  std::array<float, kWindow> taper_{}, slopes_{};
  std::array<Bands, 2> before_{};  ///< The levels two hops ago and one.
  float last_ = 0;
};

std::vector<FingerprintHop> compute_hops(const std::vector<Clip>& files, Time length, Progress& progress) {
  const auto total = static_cast<int64_t>(to_seconds(length) * kHopsPerSecond);
  SoundMixer sound = open_sound(files, {kFingerprintSampleRate, 1});
  Fingerprinter maker;
  std::vector<float> samples;
  std::vector<FingerprintHop> hops(total);
  for (int64_t first = 0; first < total; first += kHopsPerBlock) {
    const int64_t count = std::min(kHopsPerBlock, total - first);
    samples.resize(count * kSamplesPerHop);
    sound.read(samples);
    for (int64_t i = first; i < first + count; ++i) {
      hops[i] = maker.next(std::span(samples).subspan((i - first) * kSamplesPerHop));
      if (i < kEdgeHops || i >= total - kEdgeHops) hops[i].change = {};
    }
    progress.advance(count);
  }
  return hops;
}

}  // namespace

bool has_onsets(std::span<const FingerprintHop> hops) {
  constexpr int kLeastHops = 3;
  constexpr float kLeastChange = 2 * kStepsPerDecibel;  // Root mean square over the bands.
  return kLeastHops <= std::ranges::count_if(hops, [](const FingerprintHop& hop) {
           return std::inner_product(hop.change.begin(), hop.change.end(), hop.change.begin(), 0) >
                  kBands * kLeastChange * kLeastChange;
         });
}

AudioFingerprint::AudioFingerprint(const std::vector<Clip>& files, Time length, std::string id,
                                   const CacheFolder& folder, Progress& progress)
    : id_(std::move(id)) {
  const ArrayFile entry = folder.load_or_make(hash_bytes(id_), [&] {
    decoded_ = true;
    return ArrayFile{{{"hops", array_of(compute_hops(files, length, progress))}}};
  });
  hops_ = entry.arrays.at("hops");
  if (!decoded_) progress.advance(size());
}

std::vector<FingerprintHop> AudioFingerprint::hops(int64_t first, int64_t count) const {
  std::vector<FingerprintHop> result(count);
  const Interval<int64_t> held = Interval<int64_t>{first, first + count}.overlap({0, size()});
  if (held.empty()) return result;
  hops_.bytes.copy(reinterpret_cast<char*>(&result[held.begin - first]), held.length() * sizeof(FingerprintHop),
                   held.begin * sizeof(FingerprintHop));
  return result;
}

std::vector<float> AudioFingerprint::waveform(int64_t first, int64_t count) const {
  std::vector<float> samples(count);
  const Interval<int64_t> held = Interval<int64_t>{first, first + count}.overlap({0, size() * kSamplesPerHop});
  if (held.empty()) return samples;
  const std::vector<FingerprintHop> source = hops(held.begin / kSamplesPerHop, held.length() / kSamplesPerHop + 2);
  const size_t skipped = held.begin % kSamplesPerHop;
  for (size_t i = 0; i < static_cast<size_t>(held.length()); ++i) {
    const size_t bit = (skipped + i) % kSamplesPerHop;
    const int rose = source[(skipped + i) / kSamplesPerHop].rises[bit / 8] >> (bit % 8) & 1;
    samples[held.begin - first + i] = static_cast<float>(2 * rose - 1);
  }
  return samples;
}

bool AudioFingerprint::is_blank() const {
  for (int64_t first = 0; first < size(); first += kHopsPerBlock) {
    if (has_onsets(hops(first, kHopsPerBlock))) return false;
  }
  return true;
}

}  // namespace sav
