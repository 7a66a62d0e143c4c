#include "media/render/render.h"

#include <cmath>
#include <numbers>

#include <fmt/format.h>

#include "media/probe/probe.h"
#include "media/render/mp4_writer.h"
#include "media/studio.h"
#include "support/matchers.h"

namespace sav::testing {
namespace {

using namespace std::chrono_literals;
using ::testing::DoubleNear;
using ::testing::ElementsAre;
using ::testing::Pointwise;

class Render : public Studio {
 protected:
  [[nodiscard]] std::filesystem::path render(const RenderPlan& plan) const {
    const auto out = scratch.write("staged:100%.partial", "");
    render_mp4(plan, out);
    return out;
  }
};

TEST_F(Render, EveryFrameIsTheOneNamedAtEveryPairOfRates) {
  struct Camera {
    MediaInfo media;
    FrameRate rate;
    int first_number;
  };
  const std::vector<Camera> cameras = {
      {probe(make("a.mp4", barcode("24000/1001", 12, 0) + kHevc + " -g 24")), {24000, 1001}, 0},
      {probe(make("b.webm", barcode("25", 12, 1000) + "-deadline realtime -cpu-used 8 -g 50")), {25, 1}, 1000},
      {probe(make("c.ts", barcode("30000/1001", 12, 2000) + kH264 + "-g 30")), {30000, 1001}, 2000},
      {probe(make("d.mov", barcode("60000/1001", 12, 3000) + kH264 + "-g 60")), {60000, 1001}, 3000}};
  for (const Camera& main : cameras) {
    RenderPlan plan{.rate = main.rate, .size = kBarcodeSize};
    std::vector<int> expected;
    for (const int start : {0, 17, 240, 101, 111}) {
      for (const Camera& camera : cameras) {
        const Time begin = camera.rate.time_of(start);
        plan.picture.push_back({camera.media, begin, {std::ssize(expected), std::ssize(expected) + 13}});
        for (int i = 0; i < 13; ++i) {
          const double seconds = to_seconds(begin + plan.rate.time_of(i) + 1ms);
          expected.push_back(camera.first_number + static_cast<int>(seconds * camera.rate.fps() + 1e-4));
        }
      }
    }
    const auto out = render(plan);
    EXPECT_EQ(barcodes_of(out), expected) << format_frame_rate(plan.rate);
    EXPECT_EQ(stream_fields(out, "v", "r_frame_rate,avg_frame_rate,start_pts"),
              fmt::format("{0}/{1},{0}/{1},0", plan.rate.num, plan.rate.den));
  }
}

TEST_F(Render, ReturnsToMoreFilesThanItKeepsOpen) {
  const std::string bytes = bytes_of(make("a.mp4", barcode("25", 1)));
  RenderPlan plan{.rate = {25, 1}, .size = kBarcodeSize};
  std::vector<int> expected;
  for (int i = 0; i < 20; ++i) {
    plan.picture.push_back({probe(scratch.write(fmt::format("{}.mp4", i % 9), bytes)), i * 40ms, {i, i + 1}});
    expected.push_back(i);
  }
  EXPECT_EQ(barcodes_of(render(plan)), expected);
}

TEST_F(Render, IsTaggedAndReadyToStream) {
  const MediaInfo camera = probe(make("a.mp4", barcode("25", 1)));
  const auto out = render({{30000, 1001}, {65, 33}, {{camera, 0s, {0, 10}}}, {}, "01:00:00;00"});
  EXPECT_EQ(
      stream_fields(out, "v", "codec_name,width,height,pix_fmt,color_range,color_space,color_transfer,color_primaries"),
      "h264,66,34,yuv420p,tv,bt709,bt709,bt709");
  EXPECT_EQ(probe(out).video->timecode, (StartTimecode{107'892, true, TimecodeSource::kTrack}));
  EXPECT_LT(bytes_of(out).find("moov"), bytes_of(out).find("mdat"));
}

TEST_F(Render, WithoutSoundHasASilentTrackAsLongAsThePicture) {
  const MediaInfo camera = probe(make("a.mp4", barcode("25", 2)));
  const auto out = render({{30000, 1001}, kBarcodeSize, {{camera, 0s, {0, 35}}}});
  EXPECT_EQ(stream_fields(out, "a", "codec_name,sample_rate,channels,start_pts,duration_ts"), "aac,48000,2,0,56056");
  EXPECT_THAT(samples_of(out), ::testing::Each(0.0F));
}

TEST_F(Render, PlacesSoundPiecesAndLeavesGapsSilent) {
  const MediaInfo camera = probe(make("a.mov", barcode("25", 6) + sound(kBeeps, 6, 44100)));
  const MediaInfo recorder = probe(make("b.wav", sound(fmt::format("0|0|{}|0", kBeeps), 6)));
  const auto out = render({{25, 1},
                           kBarcodeSize,
                           {{camera, 0s, {0, 150}}},
                           {{camera, 2700ms, {1s, 2s}}, {recorder, 500ms, {3s, 4s}}, {camera, 900ms, {4s, 5s}}}});
  EXPECT_THAT(onsets(samples_of(out)), Pointwise(DoubleNear(0.001), {1.3, 3.5, 4.1}));
}

TEST_F(Render, PlaysOnlyTheChosenChannel) {
  const MediaInfo camera = probe(make("a.mp4", barcode("25", 2)));
  const MediaInfo recorder = probe(make("b.wav", sound(fmt::format("0.9*sin(900*t)|0|{}|0", kBeeps), 2)));
  const auto out = render({{25, 1}, kBarcodeSize, {{camera, 0s, {0, 40}}}, {{recorder, 0s, {0s, 1600ms}, {0, 2}}}});
  EXPECT_THAT(onsets(samples_of(out)), Pointwise(DoubleNear(0.001), {1.0}));
  EXPECT_EQ(stream_fields(out, "a", "channels"), "1");
}

TEST_F(Render, SoundCutIntoPiecesHasNoSeams) {
  const MediaInfo camera = probe(make("a.mp4", barcode("25", 3)));
  const MediaInfo tone = probe(make("a.wav", sound("0.5*sin(2000*PI*t)", 3, 44100)));
  RenderPlan plan{{30000, 1001}, kBarcodeSize, {{camera, 0s, {0, 70}}}, {{tone, 123457us, {0s, 2335667us}}}};
  const std::vector<float> whole = samples_of(render(plan));
  plan.sound.clear();
  for (int begin = 0; begin < 70; begin += 7) {
    plan.sound.push_back({tone, 123457us + plan.rate.time_of(begin), plan.rate.times_of({begin, begin + 7})});
  }
  const auto out = render(plan);
  EXPECT_TRUE(samples_of(out) == whole);
  EXPECT_EQ(stream_fields(out, "a", "channels"), "1");
}

TEST_F(Render, MixesPiecesAtTheirGainsAndFadesWhereAsked) {
  const MediaInfo level = probe(make("a.wav", sound("0.25", 1)));
  SoundMixer mixer({{level, 0s, {0s, 1s}}, {level, 0s, {100ms, 200ms}, {}, 6.0206, true, true}}, {48000, 1});
  std::vector<float> samples(12000);
  mixer.read(std::span(samples).first(5000));
  mixer.read(std::span(samples).subspan(5000));
  for (const auto& [at, sum] : {std::pair(4799, 0.25), {4920, 0.5}, {7000, 0.75}, {9480, 0.5}, {9600, 0.25}}) {
    EXPECT_NEAR(samples[at], sum, 0.005) << at;
  }
}

TEST_F(Render, AMixPastFullScaleIsLimitedAndNotClipped) {
  const MediaInfo tone = probe(make("a.wav", sound("0.9*sin(400*PI*t)", 1)));
  SoundMixer mixer({{tone, 0s, {0s, 1s}}, {tone, 0s, {0s, 1s}}}, {48000, 1});
  std::vector<float> samples(24000);
  with_limiter(mixer, 1)(samples);
  for (int i = 12000; i < 12240; ++i) EXPECT_NEAR(samples[i], std::sin(i * std::numbers::pi / 120), 0.12) << i;
}

TEST_F(Render, RefusesATimecodeThatDoesNotSuitTheRate) {
  const MediaInfo camera = probe(make("a.mp4", barcode("25", 1)));
  const RenderPlan plan{{25, 1}, kBarcodeSize, {{camera, 0s, {0, 1}}}, {}, "01:00:00;00"};
  EXPECT_THAT([&] { render_mp4(plan, scratch / "out"); }, fails_with("01:00:00;00", "25 fps"));
}

TEST_F(Render, TheWriterTakesImagesAndPadsTheirSound) {
  Mp4Writer writer(scratch / "out.mp4", {{25, 1}, kBarcodeSize, 1});
  for (const uint8_t level : {0, 255, 0}) writer.write_frame(Image{{16, 8}, std::vector<uint8_t>(16 * 8 * 3, level)});
  writer.write_sound(std::vector{std::nanf(""), 7.0F});
  writer.finish();
  EXPECT_THAT(barcodes_of(scratch / "out.mp4"), ElementsAre(0, 0xFFFF, 0));
  EXPECT_EQ(stream_fields(scratch / "out.mp4", "a", "duration_ts"), "5760");
}

TEST_F(Render, AnOutputThatCannotBeWrittenIsASystemError) {
  EXPECT_THROW(Mp4Writer(scratch / "gone" / "out.mp4", {{25, 1}, kBarcodeSize}), SystemError);
}

}  // namespace
}  // namespace sav::testing
