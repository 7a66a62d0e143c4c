#include "ingest/sound_search.h"

#include <cmath>
#include <numeric>

#include "core/interrupt.h"
#include "media/fourier.h"

namespace sav {
namespace {

constexpr int kBlock = 4096;  ///< Ticks of the other recording that are compared at once.
constexpr int kBins = kBlock / 2;
/// A longer stretch would be smeared by drift. A shorter one is harder to find under noise.
constexpr int64_t kLongestStretch = 8 * kTicksPerSecond;
/// A batch's spectra take 256 kB for each stretch.
constexpr int64_t kStretchesPerBatch = 32;
/// Echoes and the flanks of a peak lie within this many ticks of it.
constexpr int kPeakReach = 20;

/// Real and imaginary parts lie apart, so that the compiler can use vector instructions.
struct Spectrum {
  std::array<float, kBins> real, imag;
};

std::vector<Spectrum> band_spectra(std::span<const Tick> ticks, Fourier& fourier) {
  std::vector<Spectrum> spectra(kBands);
  const std::span signal = fourier.signal();
  const std::span bins = fourier.spectrum();
  for (int band = 0; band < kBands; ++band) {
    std::ranges::fill(signal, 0.0F);
    std::ranges::transform(ticks, signal.begin(), [&](const Tick& tick) { return tick.change[band]; });
    fourier.forward();
    for (int bin = 0; bin < kBins; ++bin) {
      spectra[band].real[bin] = bins[bin].real();
      spectra[band].imag[bin] = bins[bin].imag();
    }
  }
  return spectra;
}

/// Leaves in the transform's signal how well `stretch` fits at each place in `block`, times kBlock.
void correlate(const std::vector<Spectrum>& stretch, const std::vector<Spectrum>& block, Fourier& fourier) {
  Spectrum sum{};
  for (int band = 0; band < kBands; ++band) {
    const Spectrum &a = stretch[band], &b = block[band];
    for (int bin = 0; bin < kBins; ++bin) {
      sum.real[bin] += a.real[bin] * b.real[bin] + a.imag[bin] * b.imag[bin];
      sum.imag[bin] += a.real[bin] * b.imag[bin] - a.imag[bin] * b.real[bin];
    }
  }
  const std::span bins = fourier.spectrum();
  for (int bin = 0; bin < kBins; ++bin) bins[bin] = {sum.real[bin], sum.imag[bin]};
  bins[kBins] = 0;
  fourier.inverse();
}

int dot(const Tick& a, const Tick& b) {
  return std::inner_product(a.change.begin(), a.change.end(), b.change.begin(), 0);
}

double dot(const std::vector<Tick>& a, const std::vector<Tick>& b) {
  return std::inner_product(a.begin(), a.end(), b.begin(), 0.0, std::plus(),
                            [](const Tick& x, const Tick& y) { return dot(x, y); });
}

/// Where the parabola through three values peaks, from the middle one.
double vertex(double before, double at, double after) {
  const double bend = before - 2 * at + after;
  return bend == 0 ? 0 : std::clamp((before - after) / (2 * bend), -0.5, 0.5);
}

/// A stretch that is being looked for, and its two best places so far.
struct Probe {
  struct Peak {
    double tick = 0;
    float height = 0;
  };

  int64_t first = 0;
  double energy = 0;
  std::vector<Spectrum> spectra;
  Peak best, rival;

  /// `fits[i]` belongs to the other's tick `origin + i`. The two at the ends serve only as neighbours.
  void consider(std::span<const float> fits, int64_t origin) {
    for (size_t i = 1; i + 1 < fits.size(); ++i) {
      if (fits[i] <= rival.height || fits[i] < fits[i - 1] || fits[i] < fits[i + 1]) continue;
      const Peak peak{static_cast<double>(origin) + i + vertex(fits[i - 1], fits[i], fits[i + 1]), fits[i]};
      const bool elsewhere = std::abs(peak.tick - best.tick) > kPeakReach;
      if (elsewhere) rival = peak.height > best.height ? best : peak;
      if (peak.height > best.height) best = peak;
    }
  }
};

/// A short recording is still cut into several stretches, since their agreement is the proof of a match.
int64_t stretch_count(int64_t ticks) {
  constexpr int64_t kUsualLeast = 6, kShortStretch = 250;
  return std::max((ticks + kLongestStretch - 1) / kLongestStretch,
                  std::clamp<int64_t>(ticks / kShortStretch, 2, kUsualLeast));
}

}  // namespace

std::vector<Sighting> search(const SoundPrint& own, const SoundPrint& other, Interval<int64_t> within) {
  const int64_t count = stretch_count(own.size()), length = own.size() / count;
  const int64_t advance = kBlock - length - 1;
  Fourier fourier(kBlock);
  std::vector<Sighting> sightings;
  for (int64_t next = 0; next < count;) {
    std::vector<Probe> probes;
    for (; next < count && std::ssize(probes) < kStretchesPerBatch; ++next) {
      const int64_t first = next * own.size() / count;
      const std::vector<Tick> ticks = own.ticks(first, length);
      if (is_lively(ticks)) probes.push_back({first, dot(ticks, ticks), band_spectra(ticks, fourier)});
    }
    for (int64_t origin = within.begin - length; origin < within.end && !probes.empty(); origin += advance) {
      throw_if_interrupted();
      const std::vector<Spectrum> block = band_spectra(other.ticks(origin, kBlock), fourier);
      for (Probe& probe : probes) {
        correlate(probe.spectra, block, fourier);
        probe.consider(fourier.signal().first(advance + 2), origin);
      }
    }
    for (const Probe& probe : probes) {
      constexpr float kMaxMargin = 100;
      if (probe.best.height <= 0) continue;
      sightings.push_back({.time = (probe.first + length / 2.0) / kTicksPerSecond,
                           .length = static_cast<double>(length) / kTicksPerSecond,
                           .offset = (probe.best.tick - probe.first) / kTicksPerSecond,
                           .likeness = probe.best.height / kBlock / probe.energy,
                           .margin = probe.best.height / std::max(probe.rival.height, probe.best.height / kMaxMargin),
                           .rival_offset = (probe.rival.tick - probe.first) / kTicksPerSecond});
    }
  }
  return sightings;
}

std::optional<double> sharpen(const SoundPrint& own, const SoundPrint& other, const Sighting& sighting, double drift) {
  constexpr int kPiece = 2048;                   // Samples: too few for drift to smear.
  constexpr int kReach = kPrintSampleRate / 80;  // The search is right to within this many samples.
  constexpr double kLeastPeak = 6;               // Standard deviations.
  const auto pieces = static_cast<int64_t>(sighting.length * kPrintSampleRate / kPiece);
  const int64_t length = pieces * kPiece, lag = std::llround(sighting.offset * kPrintSampleRate);
  const int64_t first = std::llround(sighting.time * kPrintSampleRate) - length / 2;
  const int64_t slack = std::llround(std::abs(drift) * length) + 1;
  const std::vector<float> ours = own.waveform(first, length);
  const std::vector<float> theirs = other.waveform(first + lag - slack, length + 2 * slack);

  Fourier a(kPiece), b(kPiece);
  const std::span a_bins = a.spectrum(), b_bins = b.spectrum();
  std::vector<std::complex<float>> cross(a_bins.size());
  for (int64_t piece = 0; piece < pieces; ++piece) {
    const int64_t drifted = std::llround(drift * kPiece * (piece - (pieces - 1) / 2.0));
    std::copy_n(ours.begin() + piece * kPiece, kPiece, a.signal().begin());
    std::copy_n(theirs.begin() + piece * kPiece + slack + drifted, kPiece, b.signal().begin());
    a.forward();
    b.forward();
    for (size_t bin = 1; bin < cross.size(); ++bin) cross[bin] += std::conj(a_bins[bin]) * b_bins[bin];
  }
  // With the phases alone, the direct sound stands apart from its echoes.
  std::ranges::transform(cross, a_bins.begin(), [](std::complex<float> bin) { return bin / (std::abs(bin) + 1); });
  a.inverse();
  // A microphone may be wired the other way round.
  const auto fit = [fits = a.signal()](int shift) { return std::abs(fits[(shift + kPiece) % kPiece]); };
  int best = 0;
  for (int shift = -kReach; shift <= kReach; ++shift) best = fit(shift) > fit(best) ? shift : best;
  const double deviation = std::sqrt(kPiece);
  if (fit(best) < kLeastPeak * deviation) return std::nullopt;
  return (static_cast<double>(lag + best) + vertex(fit(best - 1), fit(best), fit(best + 1))) / kPrintSampleRate;
}

double locate_step(const SoundPrint& own, const SoundPrint& other, Interval<double> range, double before,
                   double after) {
  const auto tick_at = [](double seconds) { return std::llround(seconds * kTicksPerSecond); };
  int64_t lead = 0, most = 0, place = tick_at(range.begin);  // How much better `before` has fitted so far.
  for (int64_t first = place; first < tick_at(range.end); first += kTicksPerSecond) {
    const std::vector<Tick> ours = own.ticks(first, kTicksPerSecond);
    const std::vector<Tick> early = other.ticks(first + tick_at(before), kTicksPerSecond);
    const std::vector<Tick> late = other.ticks(first + tick_at(after), kTicksPerSecond);
    for (int i = 0; i < kTicksPerSecond; ++i) {
      lead += dot(ours[i], early[i]) - dot(ours[i], late[i]);
      if (lead > most) place = first + i;
      most = std::max(most, lead);
    }
  }
  return static_cast<double>(place) / kTicksPerSecond;
}

std::optional<double> likeness_at(const SoundPrint& own, const SoundPrint& other, double offset) {
  const int64_t lag = std::llround(offset * kTicksPerSecond);
  const Interval<int64_t> overlap = Interval<int64_t>{0, own.size()}.overlap({-lag, other.size() - lag});
  double shared = 0, own_energy = 0, other_energy = 0;
  for (int64_t first = overlap.begin; first < overlap.end; first += kBlock) {
    const int64_t count = std::min<int64_t>(kBlock, overlap.end - first);
    const std::vector<Tick> a = own.ticks(first, count), b = other.ticks(first + lag, count);
    if (!is_lively(a) || !is_lively(b)) continue;
    shared += dot(a, b);
    own_energy += dot(a, a);
    other_energy += dot(b, b);
  }
  return own_energy > 0 ? std::optional(shared / std::sqrt(own_energy * other_energy)) : std::nullopt;
}

std::optional<Sighting> search_ends(const SoundPrint& own, const SoundPrint& other) {
  constexpr int64_t kShortest = 150;  // Ticks.
  // By chance, the likeness times the root of the ticks stays under 3.
  constexpr double kLeastLikeness = 0.3, kLeastFit = 4.5;
  const int64_t count = std::min({own.size(), other.size(), 2 * kLongestStretch});
  Fourier fourier(kBlock);
  std::vector<std::pair<double, Sighting>> fits;
  for (const bool own_is_later : {true, false}) {
    const SoundPrint &earlier = own_is_later ? other : own, &later = own_is_later ? own : other;
    const std::vector<Tick> tail = earlier.ticks(earlier.size() - count, count), head = later.ticks(0, count);
    correlate(band_spectra(head, fourier), band_spectra(tail, fourier), fourier);
    const std::span sums = fourier.signal();
    double tail_energy = 1, head_energy = 1;
    for (int64_t ticks = 1; ticks <= count; ++ticks) {
      tail_energy += dot(tail[count - ticks], tail[count - ticks]);
      head_energy += dot(head[ticks - 1], head[ticks - 1]);
      if (ticks < kShortest) continue;
      const double likeness = sums[count - ticks] / kBlock / std::sqrt(tail_energy * head_energy);
      const double length = static_cast<double>(ticks) / kTicksPerSecond, start = earlier.seconds() - length;
      fits.emplace_back(likeness * std::sqrt(ticks), Sighting{length / 2 + (own_is_later ? 0 : start), length,
                                                              own_is_later ? start : -start, likeness});
    }
  }
  if (fits.empty()) return std::nullopt;
  auto [fit, best] = std::ranges::max(fits, {}, &std::pair<double, Sighting>::first);
  double rival = 1;
  for (const auto& [other_fit, sighting] : fits) {
    if (std::abs(sighting.offset - best.offset) * kTicksPerSecond > kPeakReach) rival = std::max(rival, other_fit);
  }
  best.margin = fit / rival;
  return fit >= kLeastFit && best.likeness >= kLeastLikeness ? std::optional(best) : std::nullopt;
}

std::optional<double> find_repeat(const SoundPrint& earlier, const SoundPrint& later) {
  constexpr int kSize = 1 << 18, kShortest = kPrintSampleRate / 10, kPeakWidth = 12;  // Samples.
  static_assert(2 * kMaxRepeat * kPrintSampleRate <= kSize);
  const int64_t count =
      kSamplesPerTick * std::min({earlier.size(), later.size(), int64_t{std::llround(kMaxRepeat * kTicksPerSecond)}});
  const int64_t tail_begin = earlier.size() * kSamplesPerTick - count;
  Fourier tail(kSize), head(kSize);
  std::ranges::fill(tail.signal(), 0.0F);
  std::ranges::fill(head.signal(), 0.0F);
  std::ranges::copy(earlier.waveform(tail_begin, count), tail.signal().begin());
  std::ranges::copy(later.waveform(0, count), head.signal().begin());
  tail.forward();
  head.forward();
  std::ranges::transform(tail.spectrum(), head.spectrum(), tail.spectrum().begin(),
                         [](auto a, auto b) { return a * std::conj(b); });
  tail.inverse();

  // In standard deviations of unrelated noise. A tone, a vowel or silence fits at many lengths, and a copy at one.
  const auto fit = [&, sums = tail.signal()](int64_t length) {
    return sums[count - length] / kSize / std::sqrt(length);
  };
  int64_t best = kShortest;
  if (count < best) return std::nullopt;
  for (int64_t length = kShortest; length <= count; ++length) best = fit(length) > fit(best) ? length : best;
  for (int64_t length = kShortest / 2; length <= count; ++length) {
    if (std::abs(length - best) > kPeakWidth && fit(length) > 0.7 * fit(best)) return std::nullopt;
  }
  if (fit(best) < std::max(14.0, 0.25 * std::sqrt(best))) return std::nullopt;
  return static_cast<double>(best) / kPrintSampleRate;
}

}  // namespace sav
