// tests/python/test_reproduce.py runs whole miniature downloads.

#include "datasets/manifest.h"

#include <nlohmann/json.hpp>

#include "core/files.h"
#include "datasets/howto100m_captions.h"
#include "support/captured_log.h"
#include "support/matchers.h"
#include "support/scratch.h"

namespace sav::testing {
namespace {

using namespace std::chrono_literals;
using ::testing::ElementsAre;

std::vector<std::string> texts_of(const Narration& narration) {
  std::vector<std::string> texts(narration.size());
  std::ranges::transform(narration, texts.begin(), &Utterance::text);
  return texts;
}

std::set<std::string> ids_of(const Manifest& manifest) {
  std::set<std::string> ids;
  for (const DatasetEntry& entry : manifest.entries) ids.insert(entry.id);
  return ids;
}

/// Lists 2 * `count` videos in two categories, and has them all.
void write_howto100m(const Scratch& root, int count) {
  std::string index = "video_id,category_1,category_2,rank,task_id\n";
  for (int i = 0; i < 2 * count; ++i) {
    index += fmt::format("v{},Home,{},1,7\n", i, i % 2 == 0 ? "\"Tools, Paint\"" : "");
    write_file(root / fmt::format("videos/v{}.mp4", i), "video");
  }
  write_file(root / "HowTo100M_v1.csv", index);
}

TEST(HowTo100MCaptions, CountEachRollingLineOnceAndSkipWhatIsNoText) {
  const Narration narration = howto100m_captions(nlohmann::json::parse(R"({
      "start": [1, 3, 3.01, 5, 6, 7, 20, null],
      "end": [3, 3.01, 6.5, 5, 9, 8, 22, 30],
      "text": ["now fold", "now fold", "now fold\nthe edge", 42, "the edge\n[Music]", "", "now fold", "lost"]})"));
  EXPECT_THAT(texts_of(narration), ElementsAre("now fold", "the edge", "now fold"));
  EXPECT_EQ(narration[1].span, (TimeSpan{3010ms, 6500ms}));
  EXPECT_TRUE(howto100m_captions(nlohmann::json::parse(R"({"start": [], "text": "none"})")).empty());
}

TEST(HowTo100M, KeepsTheSameVideosAndSplitsWhenTheLimitGrows) {
  const Scratch root;
  write_howto100m(root, 200);
  const auto read = [&](const char* split, int limit) {
    return ids_of(read_manifest({Dataset::kHowTo100M, root / "", split}, {.per_category = limit, .test_share = 0.25}));
  };
  EXPECT_EQ(read("", 30).size(), 60);
  EXPECT_THAT(read("test", 30), ::testing::IsSubsetOf(read("test", 100)));
  EXPECT_EQ(read("test", 500).size() + read("TRAIN", 500).size(), 400);
  EXPECT_NEAR(read("test", 500).size(), 100, 26);  // Three standard deviations.
}

TEST(HowTo100M, WarnsOfCaptionsWithoutStopWordsUnderAnyName) {
  std::string stripped, whole;
  for (int i = 0; i < 30; ++i) {
    stripped += fmt::format("fold edge{} ", i);
    whole += fmt::format("fold the edge{} ", i);
  }
  for (const auto& [name, text, warns] :
       {std::tuple("caption.json", whole, true), std::tuple("raw_caption.json", stripped, true),
        std::tuple("raw_caption.json", whole, false)}) {
    const Scratch root;
    write_howto100m(root, 1);
    write_file(root / name, fmt::format(R"({{"v0": {{"start": [0], "end": [40], "text": ["{}"]}}}})", text));
    const CapturedLog log;
    EXPECT_EQ(read_manifest({Dataset::kHowTo100M, root / ""}, {}).entries.front().narration, root / name);
    EXPECT_EQ(log.text().find("stop words") != std::string::npos, warns) << name;
  }
}

TEST(CharadesEgo, KeepsEachPairInOneSplit) {
  const Scratch root;
  std::string train = "id,script\nSPLITEGO,\"a, b\"\nABEGO,\nABEGOEGO,\n";
  for (int i = 100; i < 200; ++i) train += fmt::format("AA{0},\nAA{0}EGO,\n", i);
  write_file(root / "CharadesEgo/CharadesEgo_v1_train.csv", train);
  write_file(root / "CharadesEgo/CharadesEgo_v1_test_only3rd.csv", "id\nSPLIT\nGONE1\n");
  for (int i = 100; i < 200; ++i) {
    for (const char* view : {"", "EGO"})
      write_file(root / fmt::format("CharadesEgo_v1_480/AA{}{}.mp4", i, view), "video");
  }
  for (const std::string id : {"SPLIT", "SPLITEGO", "ABEGO", "ABEGOEGO"}) write_file(root / (id + ".mp4"), "video");

  const Manifest manifest = read_manifest({Dataset::kCharadesEgo, root / ""}, {});
  EXPECT_THAT(manifest.missing, ElementsAre("GONE1"));
  std::map<std::string, std::set<std::string>> splits;
  std::map<std::string, std::set<std::optional<View>>> views;
  for (const DatasetEntry& entry : manifest.entries) {
    splits[entry.group].insert(entry.split);
    views[entry.group].insert(entry.videos.front().view);
  }
  EXPECT_THAT(splits, ::testing::Each(::testing::Pair(::testing::_, ::testing::SizeIs(1))));
  EXPECT_THAT(views, ::testing::Each(::testing::Pair(::testing::_, ::testing::SizeIs(2))));
  EXPECT_THAT(splits["SPLIT"], ElementsAre("test"));
  EXPECT_THAT(read_manifest({Dataset::kCharadesEgo, root / "", "val"}, {}).entries,
              ::testing::SizeIs(::testing::Gt(4)));
}

TEST(Manifest, AWrongFolderOrNameIsRefusedWithTheRemedy) {
  const Scratch root;
  for (const auto& [name, file] : {std::pair("HowTo100M", "HowTo100M.zip"), std::pair("Ego-Exo4D", "takes.json"),
                                   std::pair("charades_ego", "CharadesEgo.zip")}) {
    EXPECT_THAT(([&] { read_manifest({parse_dataset(name), root / ""}, {}); }), fails_with(file));
  }
  EXPECT_THAT([] { parse_dataset("kinetics"); }, fails_with("kinetics", "howto100m"));
  EXPECT_THAT(([&] { read_manifest({Dataset::kHowTo100M, root / "", "dev"}, {}); }), fails_with("`split` dev"));
}

}  // namespace
}  // namespace sav::testing
