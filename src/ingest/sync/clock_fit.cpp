#include "ingest/sync/clock_fit.h"

#include <algorithm>
#include <cmath>
#include <functional>

#include "core/quantile.h"

namespace sav {
namespace {

using Line = std::vector<size_t>;  ///< Indices of readings, in order.

/// In seconds. Over a shorter span, a speaker who walks towards the camera would look like drift.
constexpr double kLeastDriftSpan = 20;
/// Readings are no finer than this, in seconds.
constexpr double kResolution = 1e-4;

/// The median slope between near neighbours, few of which have a step between them.
double rough_drift(const std::vector<ClockReading>& readings) {
  const size_t apart = std::clamp<size_t>(readings.size() / 3, 1, 8);
  std::vector<double> slopes;
  for (size_t i = apart; i < readings.size(); ++i) {
    const ClockReading &from = readings[i - apart], &to = readings[i];
    const double slope = (to.offset - from.offset) / (to.time - from.time);
    if (std::abs(slope) <= kMaxDrift) slopes.push_back(slope);
  }
  return quantile(slopes, 0.5);
}

/// The longest first. Lone readings are left out.
std::vector<Line> find_lines(const std::vector<ClockReading>& readings, double drift) {
  constexpr double kDriftDoubt = 30e-6;
  std::vector<Line> lines;  // The one that grew last is at the back.
  for (size_t i = 0; i < readings.size(); ++i) {
    const auto line = std::find_if(lines.rbegin(), lines.rend(), [&](const Line& known) {
      const ClockReading& last = readings[known.back()];
      const double gap = readings[i].time - last.time;
      return std::abs(readings[i].offset - last.offset - drift * gap) < kLeastStep + kDriftDoubt * gap;
    });
    if (line == lines.rend()) {
      lines.emplace_back();
    } else {
      std::rotate(lines.rbegin(), line, line + 1);
    }
    lines.back().push_back(i);
  }
  std::erase_if(lines, [](const Line& line) { return line.size() < 2; });
  std::ranges::stable_sort(lines, std::greater(), &Line::size);
  return lines;
}

double intercept_of(const std::vector<ClockReading>& readings, const Line& line, double drift) {
  std::vector<double> intercepts;
  intercepts.reserve(line.size());
  for (const size_t i : line) intercepts.push_back(readings[i].offset - drift * readings[i].time);
  return quantile(intercepts, 0.5);
}

std::vector<double> residuals(const std::vector<ClockReading>& readings, const Line& line, double drift) {
  const double intercept = intercept_of(readings, line, drift);
  std::vector<double> distances;
  distances.reserve(line.size());
  for (const size_t i : line) distances.push_back(std::abs(readings[i].offset - intercept - drift * readings[i].time));
  return distances;
}

struct Slope {
  double value = 0, error = 0;
};

/// Least squares over all lines at once, without the readings that lie far from where `drift` puts them.
Slope refit_slope(const std::vector<ClockReading>& readings, const std::vector<Line>& lines, double drift) {
  double xx = 0, xy = 0, yy = 0, degrees_of_freedom = -1;
  for (const Line& line : lines) {
    const std::vector<double> distances = residuals(readings, line, drift);
    const double limit = std::max(4 * quantile(distances, 0.5), kResolution);
    std::vector<ClockReading> inliers;
    for (size_t i = 0; i < line.size(); ++i) {
      if (distances[i] <= limit) inliers.push_back(readings[line[i]]);
    }
    ClockReading mean;
    for (const auto [time, offset] : inliers)
      mean = {mean.time + time / inliers.size(), mean.offset + offset / inliers.size()};
    for (const auto [time, offset] : inliers) {
      xx += (time - mean.time) * (time - mean.time);
      xy += (time - mean.time) * (offset - mean.offset);
      yy += (offset - mean.offset) * (offset - mean.offset);
    }
    degrees_of_freedom += static_cast<double>(inliers.size()) - 1;
  }
  if (degrees_of_freedom < 1) return {drift, kMaxDrift};
  return {xy / xx, std::sqrt(std::max(0.0, yy - xy * xy / xx) / degrees_of_freedom / xx)};
}

}  // namespace

ClockFit fit_clock(const std::vector<ClockReading>& readings) {
  constexpr int kRounds = 4;
  ClockFit fit{.line_of = std::vector(readings.size(), -1)};
  Slope slope{rough_drift(readings)};
  std::vector<Line> lines;
  for (int round = 0; round < kRounds; ++round) {
    lines = find_lines(readings, slope.value);
    if (lines.empty()) return fit;
    slope = refit_slope(readings, lines, slope.value);
  }
  const double span = readings[lines.front().back()].time - readings[lines.front().front()].time;
  fit.likely_drift = std::clamp(slope.value, -kMaxDrift, kMaxDrift);
  if (span >= kLeastDriftSpan && std::abs(slope.value) > std::max(3 * slope.error, kResolution / span)) {
    fit.drift = fit.likely_drift;
  }
  for (const Line& line : lines) {
    for (const size_t i : line) fit.line_of[i] = static_cast<int>(fit.intercepts.size());
    fit.intercepts.push_back(intercept_of(readings, line, fit.drift));
  }
  fit.residual = quantile(residuals(readings, lines.front(), fit.drift), 0.9);
  return fit;
}

}  // namespace sav
