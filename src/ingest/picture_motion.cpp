#include "ingest/picture_motion.h"

#include <cmath>
#include <numeric>
#include <span>

#include <nlohmann/json.hpp>

#include "ingest/kept_file.h"
#include "media/frame_sampler.h"

namespace sav {
namespace {

constexpr StoredFormat kMotionFormat{"sav-motion", 1};
constexpr FrameRate kMotionRate{10, 1};
constexpr int64_t kMaxMotionSamples = 600;
constexpr ImageSize kMotionSize{64, 36};

/// Each sample's rise above the second around it, which is what two views of one action have in common.
std::vector<double> bursts_of(const std::vector<float>& motion) {
  constexpr int64_t kReach = 7;
  std::vector<double> roots(motion.size()), bursts(motion.size());
  std::ranges::transform(motion, roots.begin(), [](float change) { return std::sqrt(change); });
  for (int64_t i = 0; i < std::ssize(roots); ++i) {
    const FrameSpan near = FrameSpan{i - kReach, i + kReach + 1}.overlap({0, std::ssize(roots)});
    bursts[i] = roots[i] - std::reduce(roots.begin() + near.begin, roots.begin() + near.end) / near.length();
  }
  return bursts;
}

}  // namespace

std::vector<float> measure_motion(const MediaInfo& media, const IngestCache& cache) {
  const KeptFile kept(cache, kMotionFormat, cache.key_of(media.path), [&](const KeptFile::Append& append) {
    FrameSampler sampler(media, {.rate = kMotionRate, .size = kMotionSize});
    std::vector<float> motion;
    Image last = sampler.next().value().image;
    for (int64_t i = 1; i < std::min(kMaxMotionSamples, sample_count(media.duration, kMotionRate)); ++i) {
      Image image = sampler.next().value().image;
      const int change = std::inner_product(image.rgb.begin(), image.rgb.end(), last.rgb.begin(), 0, std::plus(),
                                            [](int a, int b) { return std::abs(a - b); });
      motion.push_back(static_cast<float>(change) / static_cast<float>(image.rgb.size()));
      last = std::move(image);
    }
    append(nlohmann::json(motion).dump());
  });
  return nlohmann::json::parse(kept.text());
}

std::optional<Time> offset_by_motion(const std::vector<float>& own, const std::vector<float>& other) {
  constexpr int64_t kLeastOverlap = 60, kPeakWidth = 4;  // Samples.
  constexpr double kLeastFit = 5.5, kLeastMargin = 1.4;
  const std::vector<double> a = bursts_of(own), b = bursts_of(other);
  std::vector<std::pair<double, int64_t>> fits;  // The correlation times the root of its samples, and the lag.
  for (int64_t lag = kLeastOverlap - std::ssize(a); lag <= std::ssize(b) - kLeastOverlap; ++lag) {
    const FrameSpan both = FrameSpan{0, std::ssize(a)}.overlap({-lag, std::ssize(b) - lag});
    double shared = 0, own_energy = 1e-3, other_energy = 1e-3;
    for (int64_t i = both.begin; i < both.end; ++i) {
      shared += a[i] * b[i + lag];
      own_energy += a[i] * a[i];
      other_energy += b[i + lag] * b[i + lag];
    }
    fits.emplace_back(shared * std::sqrt(both.length() / (own_energy * other_energy)), lag);
  }
  if (fits.empty()) return std::nullopt;
  const auto [best, best_lag] = std::ranges::max(fits);
  const auto is_rival = [&](const auto& fit) {
    return std::abs(fit.second - best_lag) > kPeakWidth && kLeastMargin * fit.first > best;
  };
  if (best < kLeastFit || std::ranges::any_of(fits, is_rival)) return std::nullopt;
  return kMotionRate.time_of(best_lag);
}

}  // namespace sav
