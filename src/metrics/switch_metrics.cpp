#include "metrics/switch_metrics.h"

#include <algorithm>
#include <map>
#include <numeric>
#include <utility>
#include <vector>

#include "metrics/bootstrap.h"
#include "metrics/ranking.h"

namespace sav {
namespace {

constexpr double kPercent = 100;

/// What the bootstrap draws, numbered from 0.
struct Units {
  std::vector<int> of_sample;
  size_t count = 0;
};

Units units_of(std::span<const SwitchPrediction> predictions) {
  std::map<int, int> numbers;
  std::vector<int> units;
  units.reserve(predictions.size());
  for (const SwitchPrediction& sample : predictions) {
    units.push_back(numbers.try_emplace(sample.group, static_cast<int>(numbers.size())).first->second);
  }
  if (numbers.size() > 1) return {std::move(units), numbers.size()};
  std::iota(units.begin(), units.end(), 0);
  return {std::move(units), predictions.size()};
}

std::optional<RankingMetrics> mean(const std::optional<RankingMetrics>& a, const std::optional<RankingMetrics>& b) {
  if (!a || !b) return std::nullopt;
  return RankingMetrics{(a->accuracy + b->accuracy) / 2, (a->auc + b->auc) / 2, (a->ap + b->ap) / 2};
}

Scores to_scores(const std::optional<RankingMetrics>& metrics, size_t samples) {
  Scores scores{.samples = static_cast<int64_t>(samples)};
  if (metrics) {
    scores.accuracy.value = kPercent * metrics->accuracy;
    scores.auc.value = kPercent * metrics->auc;
    scores.ap.value = kPercent * metrics->ap;
  }
  return scores;
}

void add_intervals(Scores& scores, std::span<const RankingMetrics> resampled) {
  const auto interval_of = [&](double RankingMetrics::* metric) {
    std::vector<double> values;
    values.reserve(resampled.size());
    for (const RankingMetrics& metrics : resampled) values.push_back(kPercent * metrics.*metric);
    return percentile_interval(values);
  };
  scores.accuracy.interval = interval_of(&RankingMetrics::accuracy);
  scores.auc.interval = interval_of(&RankingMetrics::auc);
  scores.ap.interval = interval_of(&RankingMetrics::ap);
}

/// The two kinds of sample, each ranked.
struct Subsets {
  Ranking same_view, switches;

  [[nodiscard]] std::optional<RankingMetrics> balanced(std::span<const int> weights) const {
    return mean(same_view.measure(weights), switches.measure(weights));
  }
};

Subsets subsets_of(std::span<const SwitchPrediction> predictions, const Units& units) {
  std::vector<Ranking::Sample> staying;
  std::vector<Ranking::Sample> switching;
  for (size_t i = 0; i < predictions.size(); ++i) {
    const SwitchPrediction& sample = predictions[i];
    (sample.is_switch() ? switching : staying).push_back({sample.prediction, units.of_sample[i]});
  }
  return {Ranking(std::move(staying)), Ranking(std::move(switching))};
}

}  // namespace

SwitchScores score_switches(std::span<const SwitchPrediction> predictions, int resamples, uint64_t seed) {
  const Units units = units_of(predictions);
  const Subsets subsets = subsets_of(predictions, units);
  const std::vector<int> once(units.count, 1);
  const std::optional<RankingMetrics> of_same_view = subsets.same_view.measure(once);
  const std::optional<RankingMetrics> of_switches = subsets.switches.measure(once);
  SwitchScores scores{.balanced = to_scores(mean(of_same_view, of_switches), predictions.size()),
                      .same_view = to_scores(of_same_view, subsets.same_view.size()),
                      .switches = to_scores(of_switches, subsets.switches.size())};
  if (!scores.balanced.auc.value) return scores;

  BootstrapDraws draws(units.count, seed);
  std::vector<RankingMetrics> resampled;
  for (int i = 0; i < resamples; ++i) {
    if (const auto metrics = subsets.balanced(draws.next())) resampled.push_back(*metrics);
  }
  add_intervals(scores.balanced, resampled);
  return scores;
}

std::optional<Significance> compare_switches(std::span<const SwitchPrediction> first,
                                             std::span<const SwitchPrediction> second, int resamples, uint64_t seed) {
  constexpr std::array kMetrics{&RankingMetrics::accuracy, &RankingMetrics::auc, &RankingMetrics::ap};
  const Units units = units_of(first);
  const Subsets ours = subsets_of(first, units), theirs = subsets_of(second, units);
  BootstrapDraws draws(units.count, seed);
  std::array<int, 3> not_above{}, not_below{};
  int defined = 0;
  for (int i = 0; i < resamples; ++i) {
    const std::span<const int> weights = draws.next();
    const std::optional<RankingMetrics> a = ours.balanced(weights), b = theirs.balanced(weights);
    if (!a || !b) continue;
    ++defined;
    for (size_t m = 0; m < kMetrics.size(); ++m) {
      not_above[m] += *a.*kMetrics[m] <= *b.*kMetrics[m] ? 1 : 0;
      not_below[m] += *a.*kMetrics[m] >= *b.*kMetrics[m] ? 1 : 0;
    }
  }
  if (defined == 0) return std::nullopt;
  Significance p{};
  // Adding one keeps p above zero, since no number of resamples can show that it is zero.
  for (size_t m = 0; m < p.size(); ++m)
    p[m] = std::min(1.0, 2.0 * (std::min(not_above[m], not_below[m]) + 1) / (defined + 1));
  return p;
}

}  // namespace sav
