#include "samples/splits.h"

#include <map>

#include <gtest/gtest.h>

#include "sav/error.h"

namespace sav {
namespace {

/// Two clips of each source. Those of source 0 have no switches, those of source 1 one each, and so on.
ShootSet clips_of(int sources) {
  ShootSet clips{.look_up = [](const std::string& key) { return ShootSummary{.moments = {30, std::stoi(key)}}; },
                 .source = [](const std::string& key) { return key.substr(0, key.size() - 1); }};
  for (int source = 0; source < sources; ++source) {
    for (const char* clip : {"a", "b"}) clips.keys.push_back(std::to_string(source) + clip);
  }
  return clips;
}

TEST(Splits, NoSourceIsInTwoParts) {
  const ShootSet clips = clips_of(20);
  for (uint64_t seed = 0; seed < 5; ++seed) {
    const Split split = split_shoots(clips, 0.2, 0.15, seed, "video");
    EXPECT_EQ(split.training.keys.size(), 26);
    EXPECT_EQ(split.validation.keys.size(), 8);
    EXPECT_EQ(split.test.keys.size(), 6);
    std::map<std::string, const ShootSet*> parts;
    for (const ShootSet* part : {&split.training, &split.validation, &split.test}) {
      for (const std::string& key : part->keys)
        EXPECT_EQ(parts.try_emplace(clips.source_of(key), part).first->second, part);
    }
  }
}

TEST(Splits, TestingGivesWayToTraining) {
  const Split split = split_shoots(clips_of(2), 0.2, 0.9, 0, "video");
  EXPECT_EQ(split.training.keys.size(), 2);
  EXPECT_TRUE(split.test.keys.empty());
  EXPECT_THROW(split_shoots(clips_of(1), 0.2, 0, 0, "video"), Error);
}

TEST(Splits, FoldsKeepSourcesWholeAndShareTheSwitches) {
  const ShootSet clips = clips_of(20);
  std::set<std::string> seen;
  for (const std::set<std::string>& fold : split_folds(clips, 5, 0)) {
    int switches = 0;
    for (const std::string& key : fold) {
      EXPECT_TRUE(seen.insert(key).second);
      EXPECT_TRUE(fold.contains(clips.source_of(key) + "a"));
      switches += std::stoi(key);
    }
    EXPECT_EQ(switches, 76);
  }
  EXPECT_EQ(seen.size(), clips.keys.size());
  EXPECT_THROW(split_folds(clips_of(4), 5, 0), Error);
  EXPECT_THROW(split_folds(clips_of(3), 2, 0), Error);
}

TEST(Splits, AFoldHoldsTheUnlabelledClipsOfItsSources) {
  const ShootSet clips = clips_of(20);
  ShootSet labelled = clips;
  std::erase_if(labelled.keys, [](const std::string& key) { return !key.ends_with('a'); });
  size_t held = 0;
  for (const std::set<std::string>& fold : split_folds(labelled, 5, 0, clips.keys)) {
    held += fold.size();
    for (const std::string& key : fold) EXPECT_TRUE(fold.contains(clips.source_of(key) + "a"));
  }
  EXPECT_EQ(held, clips.keys.size());
}

}  // namespace
}  // namespace sav
