#include "metrics/classification.h"

#include <vector>

#include <gtest/gtest.h>

namespace sav {
namespace {

TEST(BalancedAccuracy, WeighsARareClassFullyAndCountsATieAsEgo) {
  const std::vector<Prediction> predictions{
      {View::kEgo, 0.5}, {View::kExo, 0.1}, {View::kExo, 0.5}, {View::kExo, 0.9}, {View::kExo, 0.8}};
  EXPECT_EQ(balanced_accuracy(predictions), (1 + 0.25) / 2);
}

TEST(BalancedAccuracy, IsUndefinedWithOneClass) {
  const std::vector<Prediction> predictions{{View::kEgo, 0.9}};
  EXPECT_EQ(balanced_accuracy(predictions), std::nullopt);
  EXPECT_EQ(recall(predictions, View::kEgo), 1);
}

}  // namespace
}  // namespace sav
