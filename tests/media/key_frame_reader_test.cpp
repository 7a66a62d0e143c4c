#include "media/decode/key_frame_reader.h"

#include "media/probe/probe.h"
#include "media/studio.h"

namespace sav::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::IsEmpty;
using ::testing::Pair;
using KeyFrames = Studio;

const KeyFrameOptions kEverySecond{.rate = {2, 1}, .step = 2, .size = kBarcodeSize, .threads = 2};

/// The frame that stands for each sample.
std::map<int64_t, int> frames_before(KeyFrameReader& reader, int64_t end) {
  std::map<int64_t, int> frames;
  for (const auto& [sample, image] : reader.read_before(end)) frames[sample] = read_barcode(image);
  return frames;
}

TEST_F(KeyFrames, ComeAloneFromClosedAndOpenGroupsAndFromIntraCodecs) {
  const std::vector<std::pair<std::string, std::string>> recipes = {
      {"a.mp4", kH264 + "-g 30"},
      {"a.mkv", kH264 + "-g 30"},
      {"a.ts", kH264 + "-g 30"},
      {"dense.mp4", kH264 + "-g 15"},
      {"open.mp4", "-preset veryfast -x264-params b-adapt=0:scenecut=0:open-gop=1 -g 30"},
      {"hevc.mp4", kHevc + ":scenecut=0:open-gop=1 -pix_fmt yuv420p10le -g 30"},
      {"prores.mov", "-c:v prores"}};
  for (const auto& [name, options] : recipes) {
    SCOPED_TRACE(name);
    KeyFrameReader reader(probe(make(name, barcode("30", 3.5) + options)), kEverySecond);
    EXPECT_THAT(frames_before(reader, 4), ElementsAre(Pair(0, 0), Pair(2, 30)));
    EXPECT_THAT(frames_before(reader, 7), ElementsAre(Pair(4, 60), Pair(6, 90)));
    EXPECT_FALSE(reader.met_damage());
  }
}

TEST_F(KeyFrames, StandForTheNearestSample) {
  // They are 0.8 s apart, and the one at 1.6 s comes too soon after the sample at 1 s.
  KeyFrameReader reader(probe(make("a.mp4", barcode("25", 5) + kH264 + "-g 20")), kEverySecond);
  EXPECT_THAT(frames_before(reader, 10), ElementsAre(Pair(0, 0), Pair(2, 20), Pair(5, 60), Pair(8, 100)));
}

TEST_F(KeyFrames, CountFromTheFirstDisplayedFrameOfATrimmedFile) {
  // The first packet that the edit list keeps is a frame from after the pause.
  make("a.mp4", barcode("10", 8) + "-vf \"select='lt(t,1.35)+gte(t,5.5)'\" -fps_mode vfr " + kH264 + "-g 10");
  const MediaInfo media = probe(make("trimmed.mp4", "-ss 1.15 -i a.mp4 -c copy"));
  KeyFrameReader reader(media, kEverySecond);
  EXPECT_THAT(frames_before(reader, 13), ElementsAre(Pair(10, 61), Pair(12, 71)));
}

TEST_F(KeyFrames, AreNotOfferedWhereDamageBetweenThemWouldGoUnseen) {
  KeyFrameReader reader(probe(make("a.ts", barcode("25", 3) + "-c:v mpeg2video -g 12")), kEverySecond);
  EXPECT_THAT(reader.read_before(6), IsEmpty());
}

TEST_F(KeyFrames, DamageShowsInThemAndInTheFramesBetweenThem) {
  const auto whole = make("a.mp4", pattern("25", 4) + kH264 + "-g 25");
  EXPECT_FALSE(has_damaged_packets(probe(whole)));
  for (const int packet : {25, 30}) {
    const MediaInfo media = probe(damage_packet(whole, packet));
    EXPECT_TRUE(has_damaged_packets(media));
    KeyFrameReader reader(media, kEverySecond);
    EXPECT_THAT(reader.read_before(8), IsEmpty());
    EXPECT_TRUE(reader.met_damage());
  }
}

}  // namespace
}  // namespace sav::testing
