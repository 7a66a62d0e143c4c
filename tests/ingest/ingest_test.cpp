#include "ingest/ingest.h"

#include <cmath>
#include <map>
#include <random>

#include <sys/stat.h>

#include "core/files.h"
#include "ingest/soundtrack.h"
#include "media/render/mp4_writer.h"
#include "support/captured_log.h"
#include "support/matchers.h"
#include "support/scratch.h"
#include "support/seeded_random.h"

namespace sav::testing {
namespace {

using ::testing::Contains;
using ::testing::HasSubstr;
using ::testing::Not;

constexpr int kFps = 5;
constexpr int kFrameSamples = kMp4SampleRate / kFps;

/// Cameras in one room, whose sound is a run of notes that never recurs.
class Ingest : public ::testing::Test {
 protected:
  /// A video of 6 s from second `start` of the room's time.
  [[nodiscard]] fs::path record(const std::string& name, int start) const {
    Mp4Writer writer(scratch / name, {.rate = {kFps, 1}, .size = {32, 32}, .channels = 1});
    std::vector<float> samples(kFrameSamples);
    for (int frame = start * kFps; frame < (start + 6) * kFps; ++frame) {
      std::mt19937 random = seeded_random(frame);
      std::uniform_real_distribution<float> unit;
      for (int i = 0; i < kFrameSamples;) {
        const float step = 0.03F + 0.3F * unit(random), gain = 0.3F * unit(random);
        const int end = std::min(kFrameSamples, i + 1000 + static_cast<int>(4000 * unit(random)));
        for (; i < end; ++i) samples[i] = gain * (std::sin(step * static_cast<float>(i)) + 0.2F * unit(random));
      }
      writer.write_frame(Image{{32, 32}, std::vector<uint8_t>(32 * 32 * 3, 128)});
      writer.write_sound(samples);
    }
    writer.finish();
    return scratch / name;
  }

  /// An entry that is made again replaces its file, and so has another inode.
  [[nodiscard]] std::map<fs::path, ino_t> cache_entries() const {
    std::map<fs::path, ino_t> entries;
    for (const fs::path& path : fs::recursive_directory_iterator(cache.root())) {
      struct stat status{};
      if (path.extension() == ".safetensors" && stat(path.c_str(), &status) == 0) entries[path] = status.st_ino;
    }
    return entries;
  }

  [[nodiscard]] int64_t count_entries(const std::string& kind) const {
    return std::ranges::count_if(cache_entries(), [&](const auto& entry) {
      return entry.first.parent_path().filename().string().starts_with(kind);
    });
  }

  Scratch scratch;
  Cache cache{scratch / "cache"};
  CapturedLog log;
};

double start_of(const SyncedCamera& camera) { return to_seconds(camera.clips.front().offset); }

TEST_F(Ingest, GivesACameraNoRoleUnlessItWasGivenOne) {
  const Footage footage = ingest({.cameras = {{record("head.mp4", 0), View::kEgo}, {record("side.mp4", 1)}}}, cache);
  ASSERT_EQ(footage.cameras.size(), 2U);
  EXPECT_EQ(footage.cameras[0].role, View::kEgo);
  EXPECT_EQ(footage.cameras[1].role, std::nullopt);
  EXPECT_EQ(footage.with_roles({View::kEgo, View::kExo}).cameras[1].view, View::kExo);
}

TEST_F(Ingest, ASecondRunReadsItsFindingsFromTheCache) {
  const Sources sources{.cameras = {{record("wide.mp4", 0)}, {record("side.mp4", 1)}}};
  const Footage first = ingest(sources, cache);
  const Soundtrack first_sound(first, cache);
  EXPECT_NEAR(start_of(first.cameras[1]), 1, 0.001);
  EXPECT_THAT(log.text(), HasSubstr("Listened to 2 recordings"));
  EXPECT_EQ(count_entries("sound-levels"), 2);
  EXPECT_EQ(count_entries("sound-fingerprints"), 2);
  EXPECT_EQ(count_entries("sound-matches"), 1);
  EXPECT_EQ(count_entries("speech"), 1);
  const auto entries = cache_entries();

  const CapturedLog second_log;
  const Footage second = ingest(sources, cache);
  EXPECT_EQ(Soundtrack(second, cache).speech(), first_sound.speech());
  EXPECT_EQ(start_of(second.cameras[1]), start_of(first.cameras[1]));
  EXPECT_THAT(second_log.text(), Not(HasSubstr("Listened")));
  EXPECT_EQ(cache_entries(), entries);
}

TEST_F(Ingest, ASingleRecordingIsNotFingerprinted) {
  EXPECT_EQ(ingest({.cameras = {{record("wide.mp4", 0)}}}, cache).sound.size(), 1U);
  EXPECT_EQ(count_entries("sound-fingerprints"), 0);
}

TEST_F(Ingest, NumberedFilesThatShareNoSoundAreOneCameraAndAreComparedOnce) {
  Sources sources{.cameras = {{record("DJI_0001.MP4", 0)}, {record("DJI_0002.MP4", 20)}}};
  const Footage footage = ingest(sources, cache);
  ASSERT_EQ(footage.cameras.size(), 1U);
  EXPECT_EQ(footage.cameras[0].clips.size(), 2U);
  EXPECT_THAT(footage.notes, Contains(HasSubstr("taken for one camera's files")));
  EXPECT_EQ(count_entries("sound-matches"), 1);

  sources.sync = Sync::kAudio;
  EXPECT_THAT([&] { ingest(sources, cache); }, fails_with("cannot sync", "`offsets` DJI_0002=SECONDS"));
}

}  // namespace
}  // namespace sav::testing
