#include "ingest/sync/cross_correlation.h"

#include <cmath>
#include <numeric>

#include "core/interrupt.h"
#include "media/sound/fourier.h"

namespace sav {
namespace {

constexpr int kBlock = 4096;  ///< Hops of the other recording that are compared at once.
constexpr int kBins = kBlock / 2;
/// A longer stretch would be smeared by drift. A shorter one is harder to find under noise.
constexpr int64_t kLongestStretch = 8 * kHopsPerSecond;
/// A batch's spectra take 256 kB for each stretch.
constexpr int64_t kStretchesPerBatch = 32;
/// Echoes and the flanks of a peak lie within this many hops of it.
constexpr int kPeakReach = 20;

/// Real and imaginary parts lie apart, so that the compiler can use vector instructions.
struct Spectrum {
  std::array<float, kBins> real, imag;
};

std::vector<Spectrum> band_spectra(std::span<const FingerprintHop> hops, Fourier& fourier) {
  std::vector<Spectrum> spectra(kBands);
  const std::span signal = fourier.signal();
  const std::span bins = fourier.spectrum();
  for (int band = 0; band < kBands; ++band) {
    std::ranges::fill(signal, 0.0F);
    std::ranges::transform(hops, signal.begin(), [&](const FingerprintHop& hop) { return hop.change[band]; });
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

int dot(const FingerprintHop& a, const FingerprintHop& b) {
  return std::inner_product(a.change.begin(), a.change.end(), b.change.begin(), 0);
}

double dot(const std::vector<FingerprintHop>& a, const std::vector<FingerprintHop>& b) {
  return std::inner_product(a.begin(), a.end(), b.begin(), 0.0, std::plus(),
                            [](const FingerprintHop& x, const FingerprintHop& y) { return dot(x, y); });
}

/// Where the parabola through three values peaks, from the middle one.
double parabolic_peak(double before, double at, double after) {
  const double bend = before - 2 * at + after;
  return bend == 0 ? 0 : std::clamp((before - after) / (2 * bend), -0.5, 0.5);
}

/// A stretch that is being looked for, and its two best places so far.
struct Query {
  struct Peak {
    double hop = 0;
    float height = 0;
  };

  int64_t first = 0;
  double energy = 0;
  std::vector<Spectrum> spectra;
  Peak best, rival;

  /// `fits[i]` belongs to the other's hop `origin + i`. The two at the ends serve only as neighbours.
  void consider(std::span<const float> fits, int64_t origin) {
    for (size_t i = 1; i + 1 < fits.size(); ++i) {
      if (fits[i] <= rival.height || fits[i] < fits[i - 1] || fits[i] < fits[i + 1]) continue;
      const Peak peak{static_cast<double>(origin) + i + parabolic_peak(fits[i - 1], fits[i], fits[i + 1]), fits[i]};
      const bool elsewhere = std::abs(peak.hop - best.hop) > kPeakReach;
      if (elsewhere) rival = peak.height > best.height ? best : peak;
      if (peak.height > best.height) best = peak;
    }
  }
};

/// A short recording is still cut into several stretches, since their agreement is the proof of a match.
int64_t stretch_count(int64_t hops) {
  constexpr int64_t kUsualLeast = 6, kShortStretch = 250;
  return std::max((hops + kLongestStretch - 1) / kLongestStretch,
                  std::clamp<int64_t>(hops / kShortStretch, 2, kUsualLeast));
}

}  // namespace

std::vector<StretchMatch> correlate_stretches(const AudioFingerprint& own, const AudioFingerprint& other,
                                              Interval<int64_t> within) {
  const int64_t count = stretch_count(own.size()), length = own.size() / count;
  const int64_t advance = kBlock - length - 1;
  Fourier fourier(kBlock);
  std::vector<StretchMatch> hits;
  for (int64_t next = 0; next < count;) {
    std::vector<Query> queries;
    for (; next < count && std::ssize(queries) < kStretchesPerBatch; ++next) {
      const int64_t first = next * own.size() / count;
      const std::vector<FingerprintHop> hops = own.hops(first, length);
      if (has_onsets(hops)) queries.push_back({first, dot(hops, hops), band_spectra(hops, fourier)});
    }
    for (int64_t origin = within.begin - length; origin < within.end && !queries.empty(); origin += advance) {
      throw_if_interrupted();
      const std::vector<Spectrum> block = band_spectra(other.hops(origin, kBlock), fourier);
      for (Query& query : queries) {
        correlate(query.spectra, block, fourier);
        query.consider(fourier.signal().first(advance + 2), origin);
      }
    }
    for (const Query& query : queries) {
      constexpr float kMaxMargin = 100;
      if (query.best.height <= 0) continue;
      hits.push_back({.time = (query.first + length / 2.0) / kHopsPerSecond,
                      .length = static_cast<double>(length) / kHopsPerSecond,
                      .offset = (query.best.hop - query.first) / kHopsPerSecond,
                      .similarity = query.best.height / kBlock / query.energy,
                      .margin = query.best.height / std::max(query.rival.height, query.best.height / kMaxMargin),
                      .rival_offset = (query.rival.hop - query.first) / kHopsPerSecond});
    }
  }
  return hits;
}

std::optional<double> refine_offset(const AudioFingerprint& own, const AudioFingerprint& other, const StretchMatch& hit,
                                    double drift) {
  constexpr int kPiece = 2048;                         // Samples: too few for drift to smear.
  constexpr int kReach = kFingerprintSampleRate / 80;  // The search is right to within this many samples.
  constexpr double kLeastPeak = 6;                     // Standard deviations.
  const auto pieces = static_cast<int64_t>(hit.length * kFingerprintSampleRate / kPiece);
  const int64_t length = pieces * kPiece, lag = std::llround(hit.offset * kFingerprintSampleRate);
  const int64_t first = std::llround(hit.time * kFingerprintSampleRate) - length / 2;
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
  return (static_cast<double>(lag + best) + parabolic_peak(fit(best - 1), fit(best), fit(best + 1))) /
         kFingerprintSampleRate;
}

double locate_step(const AudioFingerprint& own, const AudioFingerprint& other, Interval<double> range, double before,
                   double after) {
  const auto hop_at = [](double seconds) { return std::llround(seconds * kHopsPerSecond); };
  int64_t lead = 0, most = 0, best = hop_at(range.begin);  // How much better `before` has fitted so far.
  for (int64_t first = best; first < hop_at(range.end); first += kHopsPerSecond) {
    const std::vector<FingerprintHop> ours = own.hops(first, kHopsPerSecond);
    const std::vector<FingerprintHop> early = other.hops(first + hop_at(before), kHopsPerSecond);
    const std::vector<FingerprintHop> late = other.hops(first + hop_at(after), kHopsPerSecond);
    for (int i = 0; i < kHopsPerSecond; ++i) {
      lead += dot(ours[i], early[i]) - dot(ours[i], late[i]);
      if (lead > most) best = first + i;
      most = std::max(most, lead);
    }
  }
  return static_cast<double>(best) / kHopsPerSecond;
}

std::optional<double> similarity_at(const AudioFingerprint& own, const AudioFingerprint& other, double offset) {
  const int64_t lag = std::llround(offset * kHopsPerSecond);
  const Interval<int64_t> overlap = Interval<int64_t>{0, own.size()}.overlap({-lag, other.size() - lag});
  double shared = 0, own_energy = 0, other_energy = 0;
  for (int64_t first = overlap.begin; first < overlap.end; first += kBlock) {
    const int64_t count = std::min<int64_t>(kBlock, overlap.end - first);
    const std::vector<FingerprintHop> a = own.hops(first, count), b = other.hops(first + lag, count);
    if (!has_onsets(a) || !has_onsets(b)) continue;
    shared += dot(a, b);
    own_energy += dot(a, a);
    other_energy += dot(b, b);
  }
  return own_energy > 0 ? std::optional(shared / std::sqrt(own_energy * other_energy)) : std::nullopt;
}

std::optional<StretchMatch> correlate_ends(const AudioFingerprint& own, const AudioFingerprint& other) {
  constexpr int64_t kShortest = 150;  // Hops.
  // By chance, the similarity times the root of the hops stays under 3.
  constexpr double kLeastSimilarity = 0.3, kLeastFit = 4.5;
  const int64_t count = std::min({own.size(), other.size(), 2 * kLongestStretch});
  Fourier fourier(kBlock);
  std::vector<std::pair<double, StretchMatch>> fits;
  for (const bool own_is_later : {true, false}) {
    const AudioFingerprint &earlier = own_is_later ? other : own, &later = own_is_later ? own : other;
    const std::vector<FingerprintHop> tail = earlier.hops(earlier.size() - count, count), head = later.hops(0, count);
    correlate(band_spectra(head, fourier), band_spectra(tail, fourier), fourier);
    const std::span sums = fourier.signal();
    double tail_energy = 1, head_energy = 1;
    for (int64_t hops = 1; hops <= count; ++hops) {
      tail_energy += dot(tail[count - hops], tail[count - hops]);
      head_energy += dot(head[hops - 1], head[hops - 1]);
      if (hops < kShortest) continue;
      const double similarity = sums[count - hops] / kBlock / std::sqrt(tail_energy * head_energy);
      const double length = static_cast<double>(hops) / kHopsPerSecond, start = earlier.seconds() - length;
      fits.emplace_back(similarity * std::sqrt(hops), StretchMatch{length / 2 + (own_is_later ? 0 : start), length,
                                                                   own_is_later ? start : -start, similarity});
    }
  }
  if (fits.empty()) return std::nullopt;
  auto [fit, best] = std::ranges::max(fits, {}, &std::pair<double, StretchMatch>::first);
  double rival = 1;
  for (const auto& [other_fit, hit] : fits) {
    if (std::abs(hit.offset - best.offset) * kHopsPerSecond > kPeakReach) rival = std::max(rival, other_fit);
  }
  best.margin = fit / rival;
  return fit >= kLeastFit && best.similarity >= kLeastSimilarity ? std::optional(best) : std::nullopt;
}

std::optional<double> find_repeat(const AudioFingerprint& earlier, const AudioFingerprint& later) {
  constexpr int kSize = 1 << 18, kShortest = kFingerprintSampleRate / 10, kPeakWidth = 12;  // Samples.
  static_assert(2 * kMaxRepeat * kFingerprintSampleRate <= kSize);
  const int64_t count =
      kSamplesPerHop * std::min({earlier.size(), later.size(), int64_t{std::llround(kMaxRepeat * kHopsPerSecond)}});
  const int64_t tail_begin = earlier.size() * kSamplesPerHop - count;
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
  return static_cast<double>(best) / kFingerprintSampleRate;
}

}  // namespace sav
