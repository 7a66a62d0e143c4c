#include "metrics/switch_metrics.h"

#include <random>
#include <vector>

#include <gtest/gtest.h>

#include "metrics/bootstrap.h"
#include "support/seeded_random.h"

namespace sav {
namespace {

constexpr View kEgo = View::kEgo;
constexpr View kExo = View::kExo;

/// Each prediction once as a same-view sample and once as a switch.
std::vector<SwitchPrediction> in_both_subsets(const std::vector<Prediction>& predictions) {
  std::vector<SwitchPrediction> samples;
  for (const Prediction& prediction : predictions) {
    samples.push_back({prediction, kEgo});
    samples.push_back({prediction, kExo});
  }
  return samples;
}

std::vector<SwitchPrediction> noisy_predictions(int count) {
  std::mt19937 random = seeded_random(1);
  std::uniform_real_distribution<double> noise(0, 0.7);
  std::vector<SwitchPrediction> samples;
  samples.reserve(count);
  for (int i = 0; i < count; ++i) {
    const bool ego = i % 2 == 0;
    samples.push_back({{ego ? kEgo : kExo, noise(random) + (ego ? 0.3 : 0)}, i % 3 == 0 ? kEgo : kExo, i});
  }
  return samples;
}

Interval<double> auc_interval(std::span<const SwitchPrediction> samples, uint64_t seed = 0) {
  return score_switches(samples, 400, seed).balanced.auc.interval.value_or(Interval<double>{});
}

TEST(SwitchMetrics, EqualScoresShareAThreshold) {
  const Scores scores = score_switches(in_both_subsets({{kEgo, 0.9}, {kEgo, 0.5}, {kExo, 0.5}, {kExo, 0.1}})).balanced;
  EXPECT_EQ(scores.accuracy.value, 75);
  EXPECT_EQ(scores.auc.value, 87.5);
  EXPECT_NEAR(scores.ap.value.value_or(0), 100 * (1 + 2.0 / 3) / 2, 1e-12);
  EXPECT_EQ(scores.auc.interval, std::nullopt);
}

TEST(SwitchMetrics, AConstantScoresFiftyWhateverTheBalance) {
  const Scores scores = score_switches(in_both_subsets({{kEgo, 1}, {kExo, 1}, {kExo, 1}, {kExo, 1}})).balanced;
  EXPECT_EQ(scores.accuracy.value, 50);
  EXPECT_EQ(scores.auc.value, 50);
  EXPECT_EQ(scores.ap.value, 50);
}

TEST(SwitchMetrics, TinyProbabilitiesKeepTheirOrder) {
  EXPECT_EQ(score_switches(in_both_subsets({{kEgo, 1e-20}, {kExo, 1e-30}})).balanced.ap.value, 100);
}

TEST(SwitchMetrics, RepeatingTheLastViewIsChanceHoweverRareSwitchesAre) {
  std::vector<SwitchPrediction> samples{{{kEgo, 0}, kExo}, {{kExo, 1}, kEgo}, {{kExo, 0}, kExo}};
  samples.insert(samples.end(), 20, {{kEgo, 1}, kEgo});
  const SwitchScores scores = score_switches(samples);
  EXPECT_EQ(scores.same_view.auc.value, 100);
  EXPECT_EQ(scores.switches.auc.value, 0);
  EXPECT_EQ(scores.balanced.auc.value, 50);
  EXPECT_EQ(scores.same_view.samples, 21);
  EXPECT_EQ(scores.switches.samples, 2);
  EXPECT_EQ(scores.balanced.samples, 23);
}

TEST(SwitchMetrics, ASubsetWithOneViewLeavesTheMeanUndefined) {
  const std::vector<SwitchPrediction> samples{{{kEgo, 0.9}, kEgo}, {{kExo, 0.1}, kExo}, {{kEgo, 0.8}, kExo}};
  const SwitchScores scores = score_switches(samples, 10);
  EXPECT_EQ(scores.same_view.ap.value, 100);
  EXPECT_EQ(scores.switches.accuracy.value, std::nullopt);
  EXPECT_EQ(scores.balanced.auc.value, std::nullopt);
  EXPECT_EQ(scores.balanced.auc.interval, std::nullopt);
  EXPECT_EQ(score_switches({}, 10).balanced.ap.value, std::nullopt);
}

TEST(Bootstrap, TheSeedFixesAnIntervalAroundTheValue) {
  const std::vector<SwitchPrediction> samples = noisy_predictions(200);
  EXPECT_TRUE(auc_interval(samples).contains(score_switches(samples).balanced.auc.value.value_or(0)));
  EXPECT_EQ(auc_interval(samples, 1), auc_interval(samples, 1));
  EXPECT_NE(auc_interval(samples, 1), auc_interval(samples, 2));
}

TEST(Bootstrap, CopiesInsideAGroupAddNoCertainty) {
  const std::vector<SwitchPrediction> samples = noisy_predictions(200);
  std::vector<SwitchPrediction> ungrouped;
  std::vector<SwitchPrediction> grouped;
  int group = -500;
  for (const SwitchPrediction& sample : samples) {
    for (int copy = 0; copy < 9; ++copy)
      ungrouped.push_back({sample.prediction, sample.previous, static_cast<int>(ungrouped.size())});
    grouped.insert(grouped.end(), 9, {sample.prediction, sample.previous, group += 7});
  }
  const double width = auc_interval(samples).length();
  EXPECT_NEAR(auc_interval(grouped).length(), width, 1e-9);
  EXPECT_NEAR(auc_interval(ungrouped).length(), width / 3, width / 10);
}

TEST(Bootstrap, FewGroupsOrSwitchesGiveNoIntervalAndNoSignificance) {
  std::vector<SwitchPrediction> few_groups = noisy_predictions(200);
  for (SwitchPrediction& sample : few_groups) sample.group %= 9;
  for (const std::vector<SwitchPrediction>& samples : {few_groups, noisy_predictions(30)}) {
    const SwitchScores scores = score_switches(samples, 100);
    EXPECT_TRUE(scores.balanced.auc.value);
    EXPECT_EQ(scores.balanced.auc.interval, std::nullopt);
    EXPECT_TRUE(scores.why_no_interval.starts_with("There are no intervals"));
    EXPECT_EQ(compare_switches(samples, samples, 100, 0), std::nullopt);
  }
  EXPECT_EQ(score_switches(noisy_predictions(200), 100).why_no_interval, "");
}

std::vector<SwitchPrediction> with_guesses(std::vector<SwitchPrediction> samples, unsigned seed) {
  std::mt19937 random = seeded_random(seed);
  for (SwitchPrediction& sample : samples) sample.prediction.p_ego = std::uniform_real_distribution<double>()(random);
  return samples;
}

TEST(EarnedWeight, GrowsWithTheEvidenceForTheSameGain) {
  const auto weight = [](int count) {
    const std::vector<SwitchPrediction> skilled = noisy_predictions(count);
    std::vector<SwitchPrediction> constant = skilled;
    for (SwitchPrediction& sample : constant) sample.prediction.p_ego = 0.5;
    EXPECT_EQ(earned_weight(constant, skilled).value_or(0), 0);
    return earned_weight(skilled, constant);
  };
  EXPECT_EQ(weight(8), std::nullopt);
  EXPECT_LT(weight(100).value_or(1), weight(2000).value_or(0));
  EXPECT_GT(weight(2000).value_or(0), 0.95);
}

TEST(EarnedWeight, LuckSeldomEarnsAny) {
  const std::vector<SwitchPrediction> samples = noisy_predictions(80);
  int lucky = 0;
  for (unsigned seed = 0; seed < 200; ++seed)
    lucky += earned_weight(with_guesses(samples, seed), with_guesses(samples, seed + 200)).value_or(1) > 0 ? 1 : 0;
  EXPECT_LE(lucky, 10);
}

TEST(Bootstrap, TheIntervalInterpolatesPercentiles) {
  EXPECT_EQ(percentile_interval({40, 0}), (Interval<double>{1, 39}));
  EXPECT_EQ(percentile_interval({}), std::nullopt);
}

}  // namespace
}  // namespace sav
