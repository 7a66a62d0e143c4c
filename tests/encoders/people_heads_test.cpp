#include "encoders/people_heads.h"

#include <array>
#include <bit>

#include <ATen/ATen.h>
#include <gtest/gtest.h>

#include "features/people.h"

namespace sav {
namespace {

/// What is found in 16 x 9 patches, where the middle row has hands in some columns, with their logits.
Place hands_at(const std::vector<std::pair<int, float>>& columns) {
  const PeopleHeads heads(Weights("test", {{"hidden.weight", at::ones({1, 1})},
                                           {"hidden.bias", at::zeros({1})},
                                           {"maps.weight", at::ones({3, 1})},
                                           {"maps.bias", at::full({3}, -10.0F)},
                                           {"frame.weight", at::zeros({7, 10})},
                                           {"frame.bias", at::zeros({7})}}));
  const at::Tensor tokens = at::zeros({1, 1 + 9 * 16, 1});
  for (const auto& [column, logit] : columns) tokens[0][1 + 4 * 16 + column] = 10 + logit;
  const at::Tensor seen = heads.look(tokens, 9, 16).contiguous();
  std::array<float, kPeopleColumns> row{};
  std::copy_n(seen.const_data_ptr<float>(), row.size(), row.begin());
  return std::bit_cast<People>(row).hands;
}

TEST(PeopleHeads, PlaceTheHandsOnTheOneThatIsPlainerIfTheyAreFarApart) {
  EXPECT_NEAR(hands_at({{1, 1}, {13, 3}}).x, 13.5 / 16, 0.01);
}

TEST(PeopleHeads, PlaceTheHandsBetweenTwoThatWorkTogether) {
  EXPECT_NEAR(hands_at({{4, 3}, {7, 3}}).x, 6.0 / 16, 0.01);
}

}  // namespace
}  // namespace sav
