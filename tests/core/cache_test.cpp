#include "core/cache.h"

#include <nlohmann/json.hpp>

#include "core/files.h"
#include "support/captured_log.h"
#include "support/matchers.h"
#include "support/scratch.h"

namespace sav::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

ArrayFile entry_of(std::vector<int> values) { return {{{"values", array_of(std::move(values))}}}; }

std::vector<int> values_in(const ArrayFile& entry) { return values_of<int>(entry.arrays.at("values")); }

TEST(Cache, AnEntryIsFoundOnlyByItsKindRecipeAndKey) {
  const Scratch scratch;
  const nlohmann::json recipe = {{"version", 1}};
  Cache(scratch.path()).folder("frames", recipe).save("key", entry_of({1, 2}));

  const Cache cache(scratch.path());
  const CacheFolder described_otherwise = cache.folder("frames", recipe, {{"name", "a/local/copy"}});
  EXPECT_THAT(values_in(described_otherwise.load("key").value()), ElementsAre(1, 2));
  EXPECT_THAT(described_otherwise.keys(), ElementsAre("key"));
  EXPECT_FALSE(cache.folder("frames", recipe).load("other"));
  EXPECT_FALSE(cache.folder("text", recipe).load("key"));
  EXPECT_FALSE(cache.folder("frames", {{"version", 2}}).load("key"));
}

TEST(Cache, AnEntryIsMadeOnceAndAgainWhenItIsDamaged) {
  const Scratch scratch;
  const CacheFolder folder(scratch.path());
  int made = 0;
  const auto make = [&] { return entry_of({++made}); };
  EXPECT_THAT(values_in(folder.load_or_make("key", make)), ElementsAre(1));
  EXPECT_THAT(values_in(folder.load_or_make("key", make)), ElementsAre(1));

  std::string flipped(MappedFile(folder.path_of("key")).bytes());
  flipped.back() ^= 1;
  for (const std::string& damaged : {flipped, flipped.substr(0, 20), std::string()}) {
    const CapturedLog log;
    write_file(folder.path_of("key"), damaged);
    EXPECT_THAT([&] { read_entry(folder.path_of("key")); }, fails_with("key.safetensors"));
    EXPECT_FALSE(folder.load("key"));
    EXPECT_THAT(log.text(), HasSubstr("will be made again"));
    const int expected = made + 1;
    EXPECT_THAT(values_in(folder.load_or_make("key", make)), ElementsAre(expected));
  }
}

TEST(Cache, AKeyFollowsTheBytes) {
  const Scratch scratch;
  const Cache cache(scratch / "cache");
  std::string bytes(3'000'000, 'a');
  const fs::path path = scratch.write("take.mp4", bytes);
  const std::string key = cache.key_of(path);
  EXPECT_EQ(cache.key_of(scratch.write("copy.mp4", bytes)), key);

  const fs::file_time_type written = fs::last_write_time(path);
  bytes[1'500'000] = 'b';
  fs::last_write_time(scratch.write("take.mp4", bytes), written);
  EXPECT_NE(cache.key_of(path), key);
}

TEST(Cache, ALaterVersionIsRefusedAndADamagedMarkerIsMadeAgain) {
  const Scratch scratch;
  const auto open = [&] { return Cache(scratch.path()); };
  scratch.write("store.json", R"({"format": "sav-features", "version": 99})");
  EXPECT_THAT(open, fails_with("store.json", "99", "upgrade"));
  scratch.write("store.json", R"({"form)");
  open();
  EXPECT_THAT(read_text(scratch / "store.json"), HasSubstr("sav-features"));
}

}  // namespace
}  // namespace sav::testing
