#include "ingest/sound_print.h"

#include <cmath>
#include <numbers>
#include <numeric>

#include "media/fourier.h"

namespace sav {
namespace {

constexpr StoredFormat kPrintFormat{"sav-sound-print", 1};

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
constexpr int64_t kEdgeTicks = 20;
constexpr int64_t kTicksPerBlock = 1000;

class TickMaker {
 public:
  TickMaker() {
    for (int i = 0; i < kWindow; ++i)
      taper_[i] = static_cast<float>(1 - std::cos(2 * std::numbers::pi * i / kWindow)) / 2;
  }

  /// Takes the next tick's samples.
  Tick next(std::span<const float> samples) {
    Tick tick{};
    std::shift_left(slopes_.begin(), slopes_.end(), kSamplesPerTick);
    for (int i = 0; i < kSamplesPerTick; ++i) {
      // A float file can hold anything.
      const float sample = std::abs(samples[i]) < 1e6F ? samples[i] : 0;
      slopes_[kWindow - kSamplesPerTick + i] = sample - last_;  // Wind and rumble have little slope.
      tick.rises[i / 8] |= static_cast<uint8_t>(sample > last_) << (i % 8);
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
      tick.change[band] = static_cast<int8_t>(std::lrint((change[band] - shared) * kStepsPerDecibel));
    }
    return tick;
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
  std::array<Bands, 2> before_{};  ///< The levels two ticks ago and one.
  float last_ = 0;
};

void write_ticks(const std::vector<Clip>& files, Time length, const KeptFile::Append& append, Progress& progress) {
  const auto total = static_cast<int64_t>(to_seconds(length) * kTicksPerSecond);
  SoundMixer sound = open_sound(files, {kPrintSampleRate, 1});
  TickMaker maker;
  std::vector<float> samples;
  std::vector<Tick> ticks;
  for (int64_t first = 0; first < total; first += kTicksPerBlock) {
    ticks.resize(std::min(kTicksPerBlock, total - first));
    samples.resize(ticks.size() * kSamplesPerTick);
    sound.read(samples);
    for (int64_t i = 0; i < std::ssize(ticks); ++i) {
      ticks[i] = maker.next(std::span(samples).subspan(i * kSamplesPerTick));
      if (first + i < kEdgeTicks || first + i >= total - kEdgeTicks) ticks[i].change = {};
    }
    append({reinterpret_cast<const char*>(ticks.data()), ticks.size() * sizeof(Tick)});
    progress.advance(std::ssize(ticks));
  }
}

}  // namespace

bool is_lively(std::span<const Tick> ticks) {
  constexpr int kLeastTicks = 3;
  constexpr float kLeastChange = 2 * kStepsPerDecibel;  // Root mean square over the bands.
  return kLeastTicks <= std::ranges::count_if(ticks, [](const Tick& tick) {
           return std::inner_product(tick.change.begin(), tick.change.end(), tick.change.begin(), 0) >
                  kBands * kLeastChange * kLeastChange;
         });
}

SoundPrint::SoundPrint(const std::vector<Clip>& files, Time length, std::string subject, const IngestCache& cache,
                       Progress& progress)
    : subject_(std::move(subject)), file_(cache, kPrintFormat, subject_, [&](const KeptFile::Append& append) {
        decoded_ = true;
        write_ticks(files, length, append, progress);
      }) {
  if (!decoded_) progress.advance(size());
}

std::vector<Tick> SoundPrint::ticks(int64_t first, int64_t count) const {
  std::vector<Tick> result(count);
  file_.read(first * static_cast<int64_t>(sizeof(Tick)),
             {reinterpret_cast<char*>(result.data()), count * sizeof(Tick)});
  return result;
}

std::vector<float> SoundPrint::waveform(int64_t first, int64_t count) const {
  std::vector<float> samples(count);
  const Interval<int64_t> held = Interval<int64_t>{first, first + count}.overlap({0, size() * kSamplesPerTick});
  if (held.empty()) return samples;
  const std::vector<Tick> source = ticks(held.begin / kSamplesPerTick, held.length() / kSamplesPerTick + 2);
  const size_t skipped = held.begin % kSamplesPerTick;
  for (size_t i = 0; i < static_cast<size_t>(held.length()); ++i) {
    const size_t bit = (skipped + i) % kSamplesPerTick;
    const int rose = source[(skipped + i) / kSamplesPerTick].rises[bit / 8] >> (bit % 8) & 1;
    samples[held.begin - first + i] = static_cast<float>(2 * rose - 1);
  }
  return samples;
}

bool SoundPrint::is_blank() const {
  for (int64_t first = 0; first < size(); first += kTicksPerBlock) {
    if (is_lively(ticks(first, kTicksPerBlock))) return false;
  }
  return true;
}

}  // namespace sav
