#include "metrics/evaluation_text.h"

#include <vector>

#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

namespace sav {
namespace {

std::vector<Evaluation> defined_and_undefined() {
  const Scores balanced{{200.0 / 3}, {71.0, Interval<double>{68, 74}}, {70.0}, 100};
  return {{"model", {balanced, {.auc = {80.0}, .samples = 90}, {.samples = 10}}}, {"all-ego", {}}};
}

TEST(EvaluationText, TheTableAlignsValuesIntervalsAndCounts) {
  EXPECT_THAT(to_table(defined_and_undefined()),
              ::testing::StartsWith("Scorer    Accuracy               AUC         AP  Same view  Switches\n"
                                    "model         66.7  71.0 (68.0-74.0)       70.0         90        10\n"
                                    "all-ego  undefined         undefined  undefined          0         0\n"));
}

TEST(EvaluationText, JsonLeadsWithTheFirstScorerAtFullPrecision) {
  const auto json = nlohmann::json::parse(to_json(defined_and_undefined()));
  EXPECT_EQ(json.at("format"), "sav-evaluation");
  EXPECT_EQ(json.at("accuracy"), 200.0 / 3);
  const nlohmann::json& model = json.at("scorers").at("model");
  EXPECT_EQ(model.at("intervals").at("auc"), nlohmann::json({68, 74}));
  EXPECT_EQ(model.at("same_view").at("auc"), 80);
  EXPECT_EQ(model.at("switch").at("samples"), 10);
  EXPECT_TRUE(json.at("scorers").at("all-ego").at("auc").is_null());
}

}  // namespace
}  // namespace sav
