#include "metrics/switch_metrics.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <utility>
#include <vector>

#include <fmt/format.h>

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
  return {std::move(units), numbers.size()};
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

std::string why_no_interval(std::span<const SwitchPrediction> predictions) {
  constexpr int64_t kLeastSwitches = 20;
  const size_t groups = units_of(predictions).count;
  const int64_t switches = std::ranges::count_if(predictions, &SwitchPrediction::is_switch);
  if (groups >= kLeastBootstrapUnits && switches >= kLeastSwitches) return {};
  return fmt::format("There are no intervals: they need {} videos or takes and {} switches, and there are {} and {}.",
                     kLeastBootstrapUnits, kLeastSwitches, groups, switches);
}

SwitchScores score_switches(std::span<const SwitchPrediction> predictions, int resamples, uint64_t seed) {
  const Units units = units_of(predictions);
  const Subsets subsets = subsets_of(predictions, units);
  const std::vector<int> once(units.count, 1);
  const std::optional<RankingMetrics> of_same_view = subsets.same_view.measure(once);
  const std::optional<RankingMetrics> of_switches = subsets.switches.measure(once);
  SwitchScores scores{.balanced = to_scores(mean(of_same_view, of_switches), predictions.size()),
                      .same_view = to_scores(of_same_view, subsets.same_view.size()),
                      .switches = to_scores(of_switches, subsets.switches.size())};
  if (!scores.balanced.auc.value || resamples == 0) return scores;
  scores.why_no_interval = why_no_interval(predictions);
  if (!scores.why_no_interval.empty()) return scores;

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
  if (!why_no_interval(first).empty()) return std::nullopt;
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

std::optional<double> earned_weight(std::span<const SwitchPrediction> candidate,
                                    std::span<const SwitchPrediction> established) {
  const std::optional<double> ours = score_switches(candidate).balanced.auc.value,
                              theirs = score_switches(established).balanced.auc.value;
  if (!ours || !theirs) return std::nullopt;
  std::array<double, 2> switches{};
  for (const SwitchPrediction& sample : candidate)
    switches[static_cast<int>(sample.prediction.truth)] += sample.is_switch() ? 1 : 0;
  // The standard error of an AUC at chance (Mann and Whitney). Samples within a shot are alike, so the same-view
  // samples are worth about as many as the switches, and the difference of two balanced AUCs has this error too.
  const double luck = 2 * kPercent * std::sqrt((switches[0] + switches[1] + 1) / (12 * switches[0] * switches[1]));
  if (luck >= kPercent / 2) return std::nullopt;
  const double gain = *ours - *theirs;
  return gain > luck ? 1 - std::pow(luck / gain, 2) : 0;
}

}  // namespace sav
