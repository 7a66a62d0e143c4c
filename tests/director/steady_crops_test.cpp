#include "director/steady_crops.h"

#include <gtest/gtest.h>

namespace sav {
namespace {

constexpr CropRoom kVertical{0.3, 1};

std::vector<Subjects> face_at(const std::vector<std::pair<double, size_t>>& places) {
  std::vector<Subjects> moments;
  for (const auto& [x, count] : places) moments.insert(moments.end(), count, {.face = Crop{x - 0.05, 0.2, 0.1, 0.2}});
  return moments;
}

TEST(SteadyCrops, StaysStillThroughASwayAndAGlitch) {
  const std::vector<SteadyCrop> crops = steady_crops(face_at({{0.7, 10}, {0.1, 2}, {0.76, 10}}), kVertical, 8);
  ASSERT_EQ(crops.size(), 1);
  EXPECT_NEAR(crops[0].crop.x + 0.15, 0.73, 0.04);
}

TEST(SteadyCrops, FollowsAMoveAndStaysInThePicture) {
  const std::vector<SteadyCrop> crops = steady_crops(face_at({{0.06, 8}, {0.94, 8}}), kVertical, 4);
  ASSERT_EQ(crops.size(), 2);
  EXPECT_EQ(crops[1].first, 8);
  EXPECT_DOUBLE_EQ(crops[0].crop.x, 0);
  EXPECT_DOUBLE_EQ(crops[1].crop.x, 0.7);
}

TEST(SteadyCrops, NoCropIsShorterThanAsked) {
  const std::vector<SteadyCrop> crops = steady_crops(face_at({{0.1, 3}, {0.9, 3}, {0.1, 3}, {0.9, 9}}), kVertical, 6);
  for (size_t i = 0; i < crops.size(); ++i)
    EXPECT_GE((i + 1 < crops.size() ? crops[i + 1].first : 18) - crops[i].first, 6);
}

TEST(SteadyCrops, TakesTheMiddleWhenNobodyIsSeen) {
  EXPECT_NEAR(steady_crops(std::vector<Subjects>(5), kVertical, 2).at(0).crop.x, 0.35, 1e-9);
}

}  // namespace
}  // namespace sav
