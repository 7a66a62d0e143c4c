#include "models/kind_classifier.h"

#include <cmath>

#include <ATen/ATen.h>
#include <gtest/gtest.h>

#include "core/log_odds.h"

namespace sav {
namespace {

constexpr int64_t kLook = static_cast<int>(SentenceKind::kLook), kKeyStep = KindClassifier::kKinds;

/// It knows the stems "a", which says nothing, "look", and "chop", a key step.
at::Tensor probabilities(const std::vector<std::string>& texts) {
  const at::Tensor stem_weight = at::zeros({3, kKeyStep + 1});
  stem_weight[1][kLook] = 2;
  stem_weight[2][kKeyStep] = 3;
  const KindClassifier classifier(Weights("test", {{"weight", at::zeros({kKeyStep + 1, 2})},
                                                   {"bias", at::zeros({kKeyStep + 1})},
                                                   {"stems", at::tensor({1.0F, 227865.0F, 326082.0F})},
                                                   {"stem_weight", stem_weight}}));
  return classifier.probabilities(texts, at::ones({std::ssize(texts), 2}));
}

TEST(KindClassifier, CountsEachKnownStemOnceInAnyCaseAndForm) {
  const at::Tensor chances = probabilities({"LOOK, looking good!", "look: a", "Größe", ""});
  const auto chance_of = [](double logit) { return std::exp(logit) / (std::exp(logit) + 5); };
  EXPECT_NEAR(chances[0][kLook].item<double>(), chance_of(2), 1e-6);
  EXPECT_NEAR(chances[1][kLook].item<double>(), chance_of(std::sqrt(2)), 1e-6);
  EXPECT_NEAR(chances[2][kLook].item<double>(), chance_of(0), 1e-6);
  EXPECT_NEAR(chances[3][kLook].item<double>(), chance_of(0), 1e-6);
}

TEST(KindClassifier, AKeyStepLiftsItsNeighbours) {
  const at::Tensor chances = probabilities({"chopped", "so", "well", "bye"}).select(1, kKeyStep);
  EXPECT_NEAR(chances[0].item<double>(), logistic(0.8 * 3 + 0.2 * 3 / 3), 1e-6);
  EXPECT_NEAR(chances[2].item<double>(), logistic(0.2 * 3 / 4), 1e-6);
  EXPECT_NEAR(chances[3].item<double>(), 0.5, 1e-6);
}

}  // namespace
}  // namespace sav
