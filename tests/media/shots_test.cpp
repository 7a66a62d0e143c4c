#include <fmt/format.h>
#include <gmock/gmock.h>

#include "media/probe/probe.h"
#include "media/shots/flatness.h"
#include "media/shots/shot_detector.h"
#include "media/studio.h"

namespace sav::testing {
namespace {

using namespace std::chrono_literals;
using ::testing::ElementsAre;
using ::testing::IsEmpty;
using Shots = Studio;

/// Each character is a frame of 100 ms: '#' scores 60, '~' 30 and '.' 1.
std::vector<int64_t> cut_frames(const CutOptions& options, std::string_view frames) {
  CutFinder finder(options);
  Time time{};
  for (const char frame : frames) {
    const double moving = frame == '~' ? 30 : 1;
    finder.add(time, frame == '#' ? 60 : moving);
    time += 100ms;
  }
  std::vector<int64_t> cuts;
  for (const Time cut : finder.cuts()) cuts.push_back(cut / 100ms);
  return cuts;
}

TEST(CutFinder, SuppressingDropsEachCutThatComesTooSoon) {
  const CutOptions options{.fast_cuts = FastCuts::kSuppress, .min_shot = 400ms};
  EXPECT_THAT(cut_frames(options, "..#.#.#.#.#.#......"), ElementsAre(4, 8, 12));
}

TEST(CutFinder, MergingMakesOneShotOfARunOfFastCuts) {
  const CutOptions options{.fast_cuts = FastCuts::kMerge, .min_shot = 400ms};
  EXPECT_THAT(cut_frames(options, "....#.#.#.#.#......"), ElementsAre(4, 12));
  EXPECT_THAT(cut_frames(options, "....#.#.#.#.#.."), ElementsAre(4));
}

TEST(CutFinder, TheAdaptiveMethodIgnoresASwingingCamera) {
  EXPECT_THAT(cut_frames({.method = CutMethod::kAdaptive}, "...~~~~~~...#..."), ElementsAre(12));
}

TEST(Flatness, IsTheShareOfThePlainGround) {
  Image image{{10, 10}, std::vector<uint8_t>(300, 40)};
  EXPECT_EQ(flatness(image), 1);
  std::fill_n(image.rgb.begin(), 30, 255);
  EXPECT_FLOAT_EQ(flatness(image), 0.9F);
}

TEST_F(Shots, AWatcherSeesEveryFrameOnceAndNoneEarly) {
  const MediaInfo media = probe(make("a.mp4", barcode("25", 2) + kH264));
  std::vector<Time> seen;
  FrameSampler sampler(media, {{2, 1}, kBarcodeSize, 1, [&](const AVFrame&, Time time) { seen.push_back(time); }});
  while (const std::optional<SampledFrame> sample = sampler.next()) {
    EXPECT_EQ(read_barcode(sample->image) + 1, std::ssize(seen));
  }
  ASSERT_EQ(seen.size(), 50);
  for (int frame = 0; frame < 50; ++frame) EXPECT_EQ(seen[frame], frame * 40ms);
}

/// The cuts, in seconds, of a video that a filter graph makes of two pictures of 4 s.
class GradualCuts : public Studio {
 protected:
  std::vector<double> cuts_of(const std::string& graph, CutMethod method = CutMethod::kGradual) {
    const MediaInfo media = probe(
        make("a.mp4",
             "-y -f lavfi -i testsrc2=s=160x90:d=4 -f lavfi -i mandelbrot=s=160x90,trim=duration=4 -filter_complex '" +
                 graph + "' -pix_fmt yuv420p "));
    ShotDetector detector({.method = method, .threshold = 15, .min_shot = 400ms}, {2, 1});
    const auto watch = [&](const AVFrame& frame, Time time) { detector.add_frame(frame, time); };
    VideoReader(media, {.sampled_at = FrameRate{2, 1}, .watcher = watch}).finish();
    std::vector<double> cuts;
    for (const TimeSpan shot : detector.finish(media.duration).spans) cuts.push_back(to_seconds(shot.begin));
    return {cuts.begin() + 1, cuts.end()};
  }
};

TEST_F(GradualCuts, EachDissolveOrFadeGivesOneCutWithinIt) {
  for (const double length : {0.3, 1.0, 2.0}) {
    EXPECT_THAT(cuts_of(fmt::format("xfade=offset=1.5:duration={}", length)),
                ElementsAre(::testing::DoubleNear(1.5 + length / 2, length / 2)))
        << length;
  }
  EXPECT_THAT(cuts_of("[0]fade=out:st=3:d=1[a];[1]fade=in:d=1[b];[a][b]concat"),
              ElementsAre(::testing::DoubleNear(4, 0.3)));
  EXPECT_THAT(cuts_of("concat"), ElementsAre(4));
  EXPECT_THAT(cuts_of("xfade=offset=1.5:duration=1", CutMethod::kAdaptive), IsEmpty());
}

TEST_F(GradualCuts, APanAChangeOfLightAndALogoGiveNone) {
  EXPECT_THAT(cuts_of("hstack,crop=160:90:160*clip(t-1\\,0\\,1):0"), IsEmpty());
  EXPECT_THAT(cuts_of("[1]nullsink;[0]eq=brightness=-0.2*clip(t-1\\,0\\,1):eval=frame"), IsEmpty());
  EXPECT_THAT(cuts_of("[0]scale=40:30,format=rgba,fade=in:st=1:d=1:alpha=1[logo];[1][logo]overlay"), IsEmpty());
}

TEST_F(Shots, EachShotThatIsSampledHasItsOwnThumbnail) {
  const MediaInfo media = probe(make("a.mp4",
                                     "-f lavfi -i color=red:d=1.2 -f lavfi -i color=white:d=0.2 "
                                     "-f lavfi -i color=blue:d=1.6 -filter_complex concat=n=3 "));
  ShotDetector detector({}, {2, 1});
  FrameSampler sampler(
      media, {{2, 1}, {32, 18}, 1, [&](const AVFrame& frame, Time time) { detector.add_frame(frame, time); }});
  while (const std::optional<SampledFrame> sample = sampler.next()) detector.add_sample(*sample);
  const DetectedShots shots = detector.finish(media.duration);

  ASSERT_THAT(shots.spans, ElementsAre(TimeSpan{0s, 1200ms}, TimeSpan{1200ms, 1400ms}, TimeSpan{1400ms, 3s}));
  const auto colour = [&](size_t shot) {
    return frames_of(scratch.write("shot.jpg", shots.thumbnails[shot]), {2, 2}).front().rgb;
  };
  EXPECT_GT(colour(0)[0], 240);
  EXPECT_THAT(shots.thumbnails[1], IsEmpty());
  EXPECT_GT(colour(2)[2], 240);
}

}  // namespace
}  // namespace sav::testing
