#include "corpus/feature_store.h"

#include "core/files.h"
#include "support/matchers.h"
#include "support/scratch.h"

namespace sav {
namespace {

using testing::Scratch;

Recipe recipe() { return {"frames", {"owner/name", "abc", "hash", "whole", "mean"}, {{"precision", "fp32"}}}; }

TEST(FeatureStore, AnEntryIsFoundOnlyByItsOwnRecipe) {
  const Scratch scratch;
  const at::Tensor values = at::randn({3, 4}).to(at::kHalf);
  FeatureStore(scratch.path()).shelf(recipe()).save("key", {{"picture", values}});

  const FeatureStore store(scratch.path());
  Recipe renamed = recipe();
  renamed.encoder.name = "a/local/copy";
  EXPECT_TRUE(store.shelf(renamed).load("key").value().at("picture").equal(values));
  EXPECT_FALSE(store.shelf(recipe()).load("other"));
  Recipe faster = recipe();
  faster.details["precision"] = "bf16";
  EXPECT_FALSE(store.shelf(faster).load("key"));
  Recipe retrained = recipe();
  retrained.encoder.weights = "other";
  EXPECT_FALSE(store.shelf(retrained).load("key"));
}

TEST(FeatureStore, ADamagedEntryCountsAsAbsent) {
  const Scratch scratch;
  const Shelf shelf = FeatureStore(scratch.path()).shelf(recipe());
  shelf.save("key", {{"picture", at::ones({16})}});
  std::string bytes(MappedFile(shelf.path_of("key")).bytes());
  bytes.back() ^= 1;
  for (const std::string& damaged : {bytes, bytes.substr(0, 20), std::string()}) {
    write_file(shelf.path_of("key"), damaged);
    EXPECT_FALSE(shelf.load("key"));
  }
}

TEST(FeatureStore, AKeyFollowsTheBytes) {
  const Scratch scratch;
  const FeatureStore store(scratch / "store");
  std::string bytes(3'000'000, 'a');
  const fs::path path = scratch.write("take.mp4", bytes);
  const std::string key = store.key_of(path);
  EXPECT_EQ(store.key_of(scratch.write("copy.mp4", bytes)), key);

  const fs::file_time_type written = fs::last_write_time(path);
  bytes[1'500'000] = 'b';
  fs::last_write_time(scratch.write("take.mp4", bytes), written);
  EXPECT_NE(store.key_of(path), key);
}

TEST(FeatureStore, ALaterVersionIsRefused) {
  const Scratch scratch;
  scratch.write("store.json", R"({"format": "sav-features", "version": 99})");
  EXPECT_THAT([&] { return FeatureStore(scratch.path()); }, testing::fails_with("store.json", "99", "upgrade"));
}

}  // namespace
}  // namespace sav
