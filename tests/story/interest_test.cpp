#include "story/interest.h"

#include <gtest/gtest.h>

#include "support/shoots.h"

namespace sav {
namespace {

using namespace std::chrono_literals;
using testing::camera_rolling;

TEST(Interest, EachViewCountsTheSameAndOnlyItsBetterHalf) {
  const Shoot shoot{{camera_rolling("head", View::kEgo, {{0s, 2s}}), camera_rolling("front", View::kExo, {{0s, 4s}}),
                     camera_rolling("side", View::kExo, {{0s, 4s}})}};
  const std::vector<std::vector<std::vector<double>>> scores{{{1}}, {{0.5, 0.1}}, {{0, 0.25}}};
  EXPECT_EQ(interest_at(shoot, scores, 1s), 0.75);
  EXPECT_EQ(interest_at(shoot, scores, 3s), 0.25);  // The head camera has stopped.
}

}  // namespace
}  // namespace sav
