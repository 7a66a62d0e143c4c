#include "features/encoder_identity.h"

#include <gtest/gtest.h>

namespace sav {
namespace {

using nlohmann::json;

json as_first_released(const std::string& preprocessing, const std::string& pooling) {
  return {{"name", "a/b"}, {"revision", ""}, {"weights", "1"}, {"preprocessing", preprocessing}, {"pooling", pooling}};
}

TEST(EncoderIdentity, TheFirstReleasesPhrasesBecomeIdsAndKeepTheirCacheKeys) {
  for (const auto& [preprocessing, pooling, id] : std::vector<std::array<std::string, 3>>{
           {"whole picture in 256 patches", "[CLS] and patch mean; subject weighted by squared change",
            "frames-v1:patches=256"},
           {"the first 512 tokens of the plain words", "token mean", "text-v1:plain,mean,tokens=512"},
           {"the first 8 tokens", "every token", "text-v1:written,each,tokens=8"},
           {"16 middle squares of 112 pixels in 2 s, RGB from 0 to 255", "fc6", "c3d-v1"}}) {
    const EncoderIdentity identity = as_first_released(preprocessing, pooling);
    EXPECT_EQ(identity.feature_id, id);
    EXPECT_EQ(identity.cache_key(), json::array({"1", preprocessing, pooling}));
    json stored = identity;
    EXPECT_EQ(stored.at("feature_id"), id);
    stored.erase("feature_id");
    EXPECT_EQ(stored, as_first_released(preprocessing, pooling));
  }
}

TEST(EncoderIdentity, OnlyTheWeightsAndTheIdDecideWhatSuits) {
  const EncoderIdentity first{"a/b", "", "1", "frames-v1:patches=144"}, later{"a/b", "", "1", "frames-v2:patches=144"};
  EXPECT_TRUE(first.suits({"a copy", "main", "1", first.feature_id}));
  EXPECT_FALSE(first.suits({"a/b", "", "2", first.feature_id}));
  EXPECT_FALSE(first.suits(later));
  EXPECT_NE(first.cache_key(), later.cache_key());
  EXPECT_TRUE(json(later).get<EncoderIdentity>().suits(later));
  EXPECT_FALSE(
      as_first_released("whole picture in 144 patches", "another pooling").get<EncoderIdentity>().suits(first));
}

}  // namespace
}  // namespace sav
