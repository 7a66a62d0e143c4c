#include "media/decode/video_reader.h"

#include <random>

#include "media/decode/video_decoder.h"
#include "media/probe/probe.h"
#include "media/studio.h"
#include "support/matchers.h"

namespace sav::testing {
namespace {

using namespace std::chrono_literals;
using VideoReading = Studio;

int number_at(VideoReader& reader, Time time) { return read_barcode(reader.image_at(time, kBarcodeSize)); }

TEST_F(VideoReading, JumpsToAFarFrameEvenIfThatIsAKeyFrame) {
  const VideoDecoder decoder(Demuxer(make("a.mp4", barcode("30", 6) + kH264 + "-g 30")), 1);
  for (int frame = 145; frame < 156; ++frame)
    EXPECT_TRUE(decoder.seek_is_shorter(FrameRate{30, 1}.time_of(frame))) << frame;
  EXPECT_FALSE(decoder.seek_is_shorter(900ms));
}

TEST_F(VideoReading, EverySeekGivesTheFrameOfAForwardDecode) {
  const std::vector<std::pair<std::string, std::string>> recipes = {
      {"h264.mp4", kH264 + "-g 30"},
      {"open.mp4", "-x264-params b-adapt=0:scenecut=0:open-gop=1:keyint=24"},
      {"open.mkv", "-x264-params b-adapt=0:scenecut=0:open-gop=1:keyint=24"},
      {"short.mp4", kHevc + " -g 2"},
      {"hevc.mp4", kHevc + " -g 25"},
      {"hevc.ts", kHevc + " -g 25"},
      {"h264.ts", kH264 + "-g 90"},
      {"h264.avi", kH264 + "-g 30"},
      // Where dozens of tiny frames share a pack, FFmpeg itself reads some of their times two frames early.
      {"mpeg2.mpg", "-c:v mpeg2video -bf 2 -b:v 1M -minrate 1M -maxrate 1M -bufsize 400k"},
      {"vp9.webm", "-deadline realtime -cpu-used 8 -g 40"},
      {"live.mkv", kH264 + "-g 30 -live 1"}};
  make("source.nut", barcode("30000/1001", 16.016) + "-c:v rawvideo");
  const FrameRate rate{30000, 1001};
  for (const auto& [name, options] : recipes) {
    VideoReader reader(probe(make(name, "-i source.nut " + options)), {.threads = 2});
    std::vector<int> frames = {479, 35, 0, 1, 300, 299, 23, 24, 25, 478, 2};
    std::minstd_rand random(name.size());
    while (frames.size() < 50) frames.push_back(static_cast<int>(random() % 480));
    std::vector<int> shown;
    shown.reserve(frames.size());
    for (const int frame : frames) shown.push_back(number_at(reader, rate.time_of(frame)));
    EXPECT_EQ(shown, frames) << name;
  }
}

TEST_F(VideoReading, AFrameIsOnDisplayFromAMillisecondBeforeItsTime) {
  VideoReader reader(probe(make("a.mp4", barcode("25", 1) + kH264)));
  EXPECT_EQ(number_at(reader, 398'999us), 9);
  EXPECT_EQ(number_at(reader, 399'000us), 10);
}

TEST_F(VideoReading, HoldsTheFirstAndLastFramesBeyondTheEnds) {
  VideoReader reader(probe(make("a.mp4", barcode("25", 2) + kH264 + "-g 10")));
  EXPECT_EQ(number_at(reader, 60s), 49);
  EXPECT_EQ(number_at(reader, -1s), 0);
}

TEST_F(VideoReading, StartsWhereAnEditListSays) {
  make("whole.mp4", barcode("25", 6) + kH264 + "-g 50");
  VideoReader reader(probe(make("trimmed.mp4", "-ss 1.4 -i whole.mp4 -c copy")));
  EXPECT_EQ(number_at(reader, 0s), 35);
  EXPECT_EQ(number_at(reader, 4s), 135);
  EXPECT_EQ(number_at(reader, 200ms), 40);
}

TEST_F(VideoReading, ARecordingThatBeginsBetweenKeyFramesStartsAtTheNext) {
  for (const std::string& options : {kH264, kHevc}) {
    const std::string bytes = bytes_of(make("whole.ts", barcode("25", 6) + options + " -g 50"));
    const MediaInfo media = probe(scratch.write("late.ts", bytes.substr(bytes.size() / 188 / 6 * 188)));
    VideoReader reader(media);
    EXPECT_EQ(media.duration, 4s);
    EXPECT_EQ(number_at(reader, 0s), 50);
    EXPECT_EQ(number_at(reader, 3s), 125);
  }
}

TEST_F(VideoReading, RefusesASoundFile) {
  const MediaInfo media = probe(make("a.wav", sound("0", 1)));
  EXPECT_THAT([&] { VideoReader{media}; }, fails_with("a.wav", "has no picture"));
}

}  // namespace
}  // namespace sav::testing
