#include "metrics/switch_metrics.h"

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
    return central_interval(std::move(values));
  };
  scores.accuracy.interval = interval_of(&RankingMetrics::accuracy);
  scores.auc.interval = interval_of(&RankingMetrics::auc);
  scores.ap.interval = interval_of(&RankingMetrics::ap);
}

}  // namespace

SwitchScores score_switches(std::span<const SwitchPrediction> predictions, int resamples, uint64_t seed) {
  const Units units = units_of(predictions);
  std::vector<Ranking::Sample> staying;
  std::vector<Ranking::Sample> switching;
  for (size_t i = 0; i < predictions.size(); ++i) {
    const SwitchPrediction& sample = predictions[i];
    (sample.prediction.truth == sample.previous ? staying : switching)
        .push_back({sample.prediction, units.of_sample[i]});
  }
  const Ranking same_view(std::move(staying));
  const Ranking switches(std::move(switching));

  const std::vector<int> once(units.count, 1);
  const std::optional<RankingMetrics> of_same_view = same_view.measure(once);
  const std::optional<RankingMetrics> of_switches = switches.measure(once);
  SwitchScores scores{.balanced = to_scores(mean(of_same_view, of_switches), predictions.size()),
                      .same_view = to_scores(of_same_view, same_view.size()),
                      .switches = to_scores(of_switches, switches.size())};
  if (!scores.balanced.auc.value) return scores;

  BootstrapDraws draws(units.count, seed);
  std::vector<RankingMetrics> resampled;
  for (int i = 0; i < resamples; ++i) {
    const std::span<const int> weights = draws.next();
    if (const auto metrics = mean(same_view.measure(weights), switches.measure(weights))) resampled.push_back(*metrics);
  }
  add_intervals(scores.balanced, resampled);
  return scores;
}

}  // namespace sav
