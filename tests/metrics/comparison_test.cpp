#include <random>

#include <gmock/gmock.h>

#include "metrics/ranking.h"
#include "metrics/switch_metrics.h"
#include "metrics/votes.h"
#include "support/seeded_random.h"

namespace sav {
namespace {

using ::testing::Each;
using ::testing::ElementsAre;
using ::testing::FieldsAre;
using ::testing::Optional;

/// The same 30 videos of 12 samples each time, scored with this much skill and fresh noise.
std::vector<SwitchPrediction> scored(double skill, std::mt19937& random) {
  std::vector<SwitchPrediction> predictions(360);
  std::normal_distribution noise;
  for (int i = 0; i < 360; ++i) {
    const double logit = noise(random) + (i % 2 == 1 ? skill : -skill);
    predictions[i] = {{static_cast<View>(i % 2), 1 / (1 + std::exp(-logit))}, static_cast<View>(i / 2 % 2), i / 12};
  }
  return predictions;
}

TEST(CompareSwitches, FindsARealDifferenceAndNoneFromItself) {
  std::mt19937 random = seeded_random(1);
  const std::vector<SwitchPrediction> good = scored(0.8, random);
  EXPECT_THAT(compare_switches(good, scored(0, random), 199, 0), Optional(Each(0.01)));
  EXPECT_THAT(compare_switches(good, good, 199, 0), Optional(Each(1)));
  EXPECT_EQ(compare_switches(std::span(good).first(1), std::span(good).first(1), 199, 0), std::nullopt);
}

TEST(CompareSwitches, TakesEquallyGoodScorersForDifferentAboutOnceInTwenty) {
  std::mt19937 random = seeded_random(1);
  int alarms = 0;
  for (int trial = 0; trial < 300; ++trial) {
    const std::vector<SwitchPrediction> first = scored(0.3, random);
    alarms += compare_switches(first, scored(0.3, random), 199, trial).value_or(Significance{})[1] <= 0.05 ? 1 : 0;
  }
  EXPECT_NEAR(alarms, 15, 11);
}

TEST(OperatingPoints, TiesShareOne) {
  EXPECT_THAT(operating_points({{View::kExo, 0.1}, {View::kEgo, 0.9}, {View::kExo, 0.5}, {View::kEgo, 0.5}}),
              ElementsAre(FieldsAre(0.5, 0, 1), FieldsAre(1, 0.5, 2.0 / 3), FieldsAre(1, 1, 0.5)));
  EXPECT_TRUE(operating_points({{View::kEgo, 0.9}}).empty());
}

TEST(Votes, MoreThanSeventyPercentMustAgree) {
  const auto agreed = [](int ego, int unsure, int least = 1) {
    Votes votes;
    for (int i = 0; i < ego + unsure; ++i)
      votes[std::to_string(i)] = i < ego ? std::optional(View::kEgo) : std::nullopt;
    return agreed_view(votes, least);
  };
  EXPECT_EQ(agreed(7, 2), View::kEgo);
  EXPECT_EQ(agreed(6, 3), std::nullopt);
  EXPECT_EQ(agreed(7, 3), std::nullopt);
  EXPECT_EQ(agreed(2, 0, 3), std::nullopt);
}

}  // namespace
}  // namespace sav
