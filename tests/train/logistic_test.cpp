#include "train/logistic.h"

#include <map>

#include <gtest/gtest.h>

namespace sav {
namespace {

std::vector<View> alternating(int rows) {
  std::vector<View> views(rows);
  for (int row = 0; row < rows; ++row) views[row] = static_cast<View>(row % 2);
  return views;
}

TEST(Logistic, ARareClassDoesNotShiftTheBoundary) {
  std::vector<View> views(10, View::kExo);
  views[0] = View::kEgo;
  const at::Tensor inputs = at::full({10, 1}, 1.0);
  inputs[0] = 3;
  EXPECT_NEAR(fit_logistic(inputs, views, 0.1).logits(at::full({1, 1}, 2.0)).item<float>(), 0, 1e-5);
}

TEST(Logistic, FoldsKeepGroupsWholeAndViewsEven) {
  std::vector<View> views;
  std::vector<std::string> groups;
  for (int row = 0; row < 120; ++row) {
    views.push_back(static_cast<View>(row / 3 % 2));
    groups.push_back(std::to_string(row / 3));
  }
  const std::vector<int> folds = assign_folds(views, groups, 5, 7);
  std::map<std::pair<int, View>, int> sizes;
  for (int row = 0; row < 120; ++row) {
    EXPECT_EQ(folds[row], folds[row - row % 3]);
    ++sizes[{folds[row], views[row]}];
  }
  for (const auto& [fold, size] : sizes) EXPECT_EQ(size, 12);
  EXPECT_NE(folds, assign_folds(views, groups, 5, 8));
}

TEST(Logistic, CrossValidationDoesNotCreditWhatWasMemorised) {
  at::manual_seed(0);
  const at::Tensor noise = at::randn({100, 200});
  const std::vector<View> views = alternating(100);
  std::vector<int> folds(100);
  for (int row = 0; row < 100; ++row) folds[row] = row / 20;
  EXPECT_EQ(balanced_accuracy(predict(fit_logistic(noise, views, 0.03), noise, views)), 1);
  EXPECT_LT(balanced_accuracy(cross_validate(noise, views, folds, 0.03)), 0.7);
}

TEST(Logistic, AViewInOneFoldOnlyCannotBeMeasured) {
  EXPECT_TRUE(cross_validate(at::randn({4, 2}), alternating(4), {0, 1, 0, 1}, 1).empty());
}

}  // namespace
}  // namespace sav
