#include "media/decode/frame_sampler.h"

#include <numeric>

#include "media/decode/nvdec.h"
#include "media/decode/video_decoder.h"
#include "media/picture/picture_converter.h"
#include "media/probe/probe.h"
#include "media/studio.h"
#include "sav/error.h"
#include "support/matchers.h"

namespace sav::testing {
namespace {

using namespace std::chrono_literals;
using ::testing::ElementsAre;
using Sampling = Studio;

const std::string kThinnedAfterTenSeconds = "-vf \"select='lt(t,10)+not(mod(n,3))'\" -fps_mode vfr ";

std::vector<Image> sample_all(const MediaInfo& media, const SamplerOptions& options) {
  FrameSampler sampler(media, options);
  std::vector<Image> images;
  while (std::optional<SampledFrame> sample = sampler.next()) {
    EXPECT_EQ(sample->index, std::ssize(images));
    images.push_back(std::move(sample->image));
  }
  return images;
}

std::vector<int> sample_numbers(const MediaInfo& media, FrameRate rate) {
  std::vector<int> numbers;
  for (const Image& image : sample_all(media, {rate, kBarcodeSize})) numbers.push_back(read_barcode(image));
  return numbers;
}

std::vector<DecodedFrame> decode_all(const std::filesystem::path& file, const FrameDemand& demand = {}) {
  VideoDecoder decoder(Demuxer(file), 1);
  std::vector<DecodedFrame> frames;
  while (std::optional<DecodedFrame> frame = decoder.next(demand)) frames.push_back(std::move(*frame));
  return frames;
}

/// Without a GPU this shows the way back to the CPU, and that NVDEC's layout changes nothing.
class GpuSampling : public Sampling {
 protected:
  static std::vector<std::vector<uint8_t>> pictures(const MediaInfo& file, std::optional<int> gpu = {}) {
    std::vector<std::vector<uint8_t>> all;
    for (const Image& image : sample_all(file, {.size = {56, 28}, .gpu = gpu})) all.push_back(image.rgb);
    return all;
  }
  MediaInfo h264() { return probe(make("a.mp4", pattern("30", 2) + kH264 + "-pix_fmt yuv420p")); }
};

TEST_F(GpuSampling, NvdecGivesTheSamePictures) {
  if (!nvdec_available(0)) GTEST_SKIP() << "there is no CUDA GPU";
  const MediaInfo media = h264();
  EXPECT_TRUE(pictures(media, 0) == pictures(media));
}

TEST_F(GpuSampling, WithoutTheGpuTheCpuDecodes) {
  constexpr int kAbsentGpu = 999;
  EXPECT_FALSE(pictures(h264(), kAbsentGpu).empty());
}

TEST_F(GpuSampling, NvdecsPixelLayoutGivesTheSamePictures) {
  h264();
  const auto raw = [&](const std::string& layout) {
    return probe(make(layout + ".nut", "-i a.mp4 -c:v rawvideo -pix_fmt " + layout));
  };
  EXPECT_TRUE(pictures(raw("nv12")) == pictures(raw("yuv420p")));
}

TEST(CpuFallback, FollowsAnyFailureOfTheGpuAndPassesOnItsOwn) {
  const auto devices_tried = [](const std::function<bool()>& on_gpu) {
    std::string tried;
    read_with_cpu_fallback(0, [&](std::optional<int> gpu) {
      tried += gpu ? "gpu " : "cpu";
      return !gpu || on_gpu();
    });
    return tried;
  };
  EXPECT_EQ(devices_tried([] { return true; }), "gpu ");
  EXPECT_EQ(devices_tried([] { return false; }), "gpu cpu");
  EXPECT_EQ(devices_tried([]() -> bool { throw Error("has no frame that can be decoded"); }), "gpu cpu");
  EXPECT_EQ(devices_tried([]() -> bool { throw std::bad_alloc(); }), "gpu cpu");
  EXPECT_THROW(read_with_cpu_fallback(0, [](std::optional<int>) -> bool { throw Error("bad file"); }), Error);
}

TEST(SampleCount, CountsTheTimesBeforeTheEnd) {
  EXPECT_EQ(sample_count(0s, {2, 1}), 1);
  EXPECT_EQ(sample_count(40ms, {2, 1}), 1);
  EXPECT_EQ(sample_count(3s, {2, 1}), 6);
  EXPECT_EQ(sample_count(3s + 1us, {2, 1}), 7);
  EXPECT_EQ(sample_count(10010ms, {30000, 1001}), 300);
}

TEST_F(Sampling, TakesTheFrameOnDisplay) {
  for (const std::string name : {"a.mp4", "a.mkv", "a.ts"}) {
    const MediaInfo media = probe(make(name, barcode("30000/1001", 3.003) + kH264 + "-output_ts_offset 5"));
    // Frames 15 and 30 are due 0.5 and 1 ms late, and frame 60 is due 2 ms late.
    const std::vector<int> numbers = sample_numbers(media, {2, 1});
    EXPECT_THAT(numbers, ElementsAre(0, 15, 30, ::testing::AnyOf(44, 45), 59, 74, 89)) << name;
  }
}

TEST_F(Sampling, GoesByTimestampWhenTheRateVaries) {
  const MediaInfo media = probe(make("a.mp4", barcode("30", 20) + kThinnedAfterTenSeconds));
  const std::vector<int> numbers = sample_numbers(media, {4, 1});
  ASSERT_EQ(numbers.size(), 80);
  EXPECT_EQ(numbers[21], 157);
  EXPECT_EQ(numbers[60], 450);
  EXPECT_EQ(numbers[61], 456);
}

TEST_F(Sampling, RepeatsFramesOfASlowerVideo) {
  EXPECT_THAT(sample_numbers(probe(make("a.mp4", barcode("1", 2))), {2, 1}), ElementsAre(0, 0, 1, 1));
}

TEST_F(Sampling, AStillGivesOneSample) {
  EXPECT_THAT(sample_numbers(probe(make("a.jpg", barcode("25", 1, 77) + "-frames:v 1")), {2, 1}), ElementsAre(77));
}

TEST_F(Sampling, ReadsEveryFrameOfAFileWithManyStreams) {
  const MediaInfo media = probe(
      make("a.mov", barcode("30", 5) + sound("0", 5) + sound("0", 5) + "-map 0 -map 1 -map 2 -timecode 01:00:00:00"));
  std::vector<int> expected(150);
  std::iota(expected.begin(), expected.end(), 0);
  EXPECT_EQ(sample_numbers(media, {30, 1}), expected);
}

TEST_F(Sampling, FollowsAChangeOfSize) {
  const std::string first = bytes_of(make("a.ts", barcode("25", 1) + "-c:v libx264 -bf 0"));
  const std::string second = bytes_of(make(
      "b.ts",
      barcode("25", 1, 25) + "-s 128x96 -c:v libx264 -bf 0 -output_ts_offset 1 -mpegts_flags initial_discontinuity"));
  scratch.write("joined.ts", first + second);
  const MediaInfo media = probe(make("joined.mkv", "-i joined.ts -c copy"));
  EXPECT_THAT(sample_numbers(media, {2, 1}), ElementsAre(0, 12, 25, 37));
}

TEST_F(Sampling, SkippingFramesChangesNoPixel) {
  const std::vector<std::pair<std::string, std::string>> recipes = {
      {"pyramid.mp4", kH264},
      {"open.ts", "-c:v libx264 -preset veryfast -x264-params b-adapt=0:bframes=7:open-gop=1:keyint=40"},
      {"hevc.mkv", kHevc + " -g 50"},
      {"layers.mp4", kHevc + ":temporal-layers=3"},
      {"variable.mp4", kThinnedAfterTenSeconds + kH264}};
  constexpr ImageSize kSize{160, 90};
  for (const auto& [name, options] : recipes) {
    const MediaInfo media = probe(make(name, pattern("30000/1001", 13) + options));
    const std::vector<DecodedFrame> all = decode_all(media.path);
    PictureConverter converter;
    for (const auto& [rate, threads] : {std::pair(FrameRate{2, 1}, 1), {{7, 1}, 3}}) {
      const std::vector<Image> samples = sample_all(media, {rate, kSize, threads});
      ASSERT_EQ(std::ssize(samples), sample_count(media.duration, rate));
      size_t shown = 0;
      for (int64_t k = 0; k < std::ssize(samples); ++k) {
        while (shown + 1 < all.size() && all[shown + 1].time <= rate.time_of(k) + 1ms) ++shown;
        ASSERT_TRUE(samples[k].rgb == converter.to_image(*all[shown].picture, kSize).rgb) << name << " sample " << k;
      }
    }
  }
}

TEST_F(Sampling, FramesThatNothingNeedsAreNotDecoded) {
  for (const std::string& options : {kH264, kHevc}) {
    const auto file = make("a.mp4", pattern("30", 4) + options);
    EXPECT_EQ(decode_all(file).size(), 120);
    EXPECT_LT(decode_all(file, [](TimeSpan) { return false; }).size(), 70);
  }
}

TEST_F(Sampling, RecordingsJoinedEndToEndAreAnError) {
  const std::string bytes = bytes_of(make("a.ts", barcode("25", 2) + kH264));
  const auto file = scratch.write("twice.ts", bytes + bytes);
  EXPECT_THAT([&] { sample_numbers(probe(file), {2, 1}); }, fails_with("twice.ts"));
}

}  // namespace
}  // namespace sav::testing
