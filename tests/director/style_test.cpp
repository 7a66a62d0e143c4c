#include "director/style.h"

#include <cmath>

#include <gtest/gtest.h>

#include "director/fake_view_model.h"
#include "support/shoots.h"

namespace sav {
namespace {

using namespace std::chrono_literals;

constexpr FrameRate kRate{25, 1};

Shoot five_minutes() {
  return {{testing::camera_rolling("wide", View::kExo, {{0s, 300s}}),
           testing::camera_rolling("close", View::kEgo, {{0s, 300s}})}};
}

/// Like a weak model, it never prefers a switch outright.
testing::FakeViewModel sticky_model() {
  const auto p_ego = [](const ViewQuery& query) {
    const double seconds = to_seconds(query.time);
    const double habit = query.history.empty() ? 0 : (query.history.back().camera == 1 ? 0.8 : -0.8);
    return static_cast<float>(1 / (1 + std::exp(-habit - 0.4 * std::sin(seconds / 3) - 0.3 * std::sin(seconds * 1.3))));
  };
  return testing::FakeViewModel(p_ego, 8s);
}

Style style_reached(const Style& wanted, const Rules& rules = {}) {
  testing::FakeViewModel model = sticky_model();
  const Shoot shoot = five_minutes();
  TwoViewScorer scorer = testing::scorer_of(shoot, model);
  return style_of(direct_in_style(shoot, {kRate, {{0, 7500}}, rules}, scorer, {.step = 1s, .beam = 8}, wanted), shoot,
                  kRate);
}

TEST(Style, AWeakModelStillCutsAtItsCorpussPace) {
  for (const double cuts_per_minute : {2, 6, 12, 25}) {
    EXPECT_NEAR(style_reached({cuts_per_minute, 0.5}).cuts_per_minute, cuts_per_minute, 0.25 * cuts_per_minute);
  }
}

TEST(Style, TheShareOfCloseUpsFollowsTheCorpusAndTheEditorsBias) {
  EXPECT_NEAR(style_reached({6, 0.25}).ego_share, 0.25, 0.15);
  EXPECT_NEAR(style_reached({6, 0.75}).ego_share, 0.75, 0.15);
  EXPECT_GT(style_reached({6, 0.5}, {.close_up_bias = 1}).ego_share, 0.6);
}

TEST(Style, TheRulesWinOverThePace) {
  EXPECT_LT(style_reached({25, 0.5}, {.min_shot = 10s}).cuts_per_minute, 6);
  EXPECT_GT(style_reached({1, 0.5}, {.max_shot = 10s}).cuts_per_minute, 5.7);
}

}  // namespace
}  // namespace sav
