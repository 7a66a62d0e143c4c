#include <random>

#include "ingest/recording.h"
#include "ingest/sync/clock_fit.h"
#include "support/matchers.h"
#include "support/seeded_random.h"
#include "support/shoots.h"
#include "timeline/edit_format.h"
#include "timeline/events.h"
#include "timeline/frame_grid.h"

namespace sav::testing {
namespace {

using namespace std::chrono_literals;

constexpr FrameRate kRate{25, 1};

TEST(CommonFrames, RunFromTheLastStartToTheFirstEndAcrossPauses) {
  const Shoot shoot{
      {camera_rolling("wide", View::kExo, {{0s, 10s}, {14s, 30s}}), camera_rolling("head", View::kEgo, {{4s, 40s}})}};
  EXPECT_EQ(common_frames(shoot, kRate), (FrameSpan{100, 750}));
  EXPECT_EQ(editable_frames(shoot, kRate), (FrameSpan{0, 1000}));
}

TEST(CommonFrames, AreRefusedIfOneCameraEndsBeforeAnotherStarts) {
  const Shoot shoot{
      {camera_rolling("wide", View::kExo, {{0s, 10s}}), camera_rolling("head", View::kEgo, {{12s, 40s}})}};
  EXPECT_THAT([&] { common_frames(shoot, kRate); }, fails_with("wide ends at 0:10.0", "head starts at 0:12.0"));
}

TEST(AlignSoundToFrames, KeepsWhatWasSimultaneousAndTheFirstCameraInFrameZero) {
  std::mt19937 random = seeded_random(4);
  for (int trial = 0; trial < 200; ++trial) {
    const Time start = trial == 0 ? 20ms : from_seconds(std::uniform_real_distribution(-100.0, 100.0)(random));
    Shoot shoot{{camera_rolling("wide", View::kExo, {{0s, 3600s}})}, {sound_clip("/a.wav", {start, start + 1800s})}};
    const FrameRate rate = trial % 2 == 0 ? kRate : FrameRate{60000, 1001};
    align_sound_to_frames(shoot, rate);
    EXPECT_EQ(shoot.sound[0].offset - shoot.cameras[0].clips[0].offset, start);
    EXPECT_EQ(shoot.sound[0].offset, rate.time_of(rate.nearest_frame(shoot.sound[0].offset)));
    EXPECT_EQ(editable_frames(shoot, rate).begin, 0);
  }
}

TEST(PlacedFiles, AreSplitAtStepsAndLoseOnlyWhatRepeats) {
  const Alignment alignment{.offset = 100s, .steps = {{3s, 500ms}, {15s, -1s}}, .repeated = 1s};
  std::vector<std::pair<TimeSpan, TimeSpan>> parts;  // In the file, and on the common clock.
  for (const Clip& clip : place_clips({sound_clip("/a.wav", {0s, 10s}), sound_clip("/b.wav", {10s, 20s})}, alignment)) {
    parts.emplace_back(clip.used(), clip.span());
  }
  EXPECT_EQ(parts, (decltype(parts){{{1s, 3s}, {101s, 103s}},
                                    {{3s, 10s}, {103500ms, 110500ms}},
                                    {{0s, 5s}, {110500ms, 115500ms}},
                                    {{6s, 10s}, {115500ms, 119500ms}}}));
}

TEST(UsualFormat, IsThatOfMostUsableCamerasAtAnEditingRate) {
  const auto format_of = [](const std::vector<VideoInfo>& videos, const std::vector<bool>& is_black = {}) {
    Shoot shoot;
    for (const VideoInfo& video : videos) {
      shoot.cameras.push_back(camera_rolling("camera", View::kExo, {{0s, 10s}}));
      shoot.cameras.back().clips[0].media.video = video;
    }
    const EditFormat format = default_edit_format(shoot, is_black);
    return std::tuple(format.video->width, format_frame_rate(format.rate));
  };
  const VideoInfo hd{1920, 1080, kRate}, portrait{1080, 1920, {30, 1}};
  EXPECT_EQ(format_of({portrait, hd}), std::tuple(1920, "25"));
  EXPECT_EQ(format_of({hd, portrait, portrait}), std::tuple(1080, "30"));
  EXPECT_EQ(format_of({{320, 180, {30, 1}}, hd}), std::tuple(1920, "25"));
  EXPECT_EQ(format_of({hd, {3840, 2160, {50, 1}}}), std::tuple(1920, "25"));
  EXPECT_EQ(format_of({hd, {3840, 2160, {50, 1}}}, {true, false}), std::tuple(3840, "50"));
  EXPECT_EQ(format_of({{1280, 720, {240, 1}}, hd}), std::tuple(1280, "25"));
  EXPECT_EQ(format_of({{1280, 720, {120000, 1001}}}), std::tuple(1280, "59.94"));
  EXPECT_EQ(format_of({{1280, 720, {100, 1}}}), std::tuple(1280, "50"));
}

TEST(ClockFit, FindsDriftAndAStepAmongOutliers) {
  std::mt19937 random = seeded_random(4);
  std::normal_distribution scatter(0.0, 0.001);
  std::vector<ClockReading> readings(300);
  for (int i = 0; i < 300; ++i) {
    const double outlier = i % 37 == 5 ? i : 0, step = i < 100 ? 0 : 0.04;
    readings[i] = {8.0 * i, 20 + 150e-6 * 8 * i + step + outlier + scatter(random)};
  }
  const ClockFit fit = fit_clock(readings);
  EXPECT_NEAR(fit.drift, 150e-6, 1e-6);
  EXPECT_THAT(fit.intercepts, ::testing::Pointwise(::testing::DoubleNear(0.001), {20.04, 20.0}));
  EXPECT_EQ(fit.line_of[5], -1);
}

TEST(ClockFit, SeesNoDriftInAFewSecondsOrInScatter) {
  EXPECT_EQ(fit_clock({{0, 1}, {4, 1.001}, {8, 1.002}, {12, 1.003}}).drift, 0);
  EXPECT_EQ(fit_clock({{0, 1}, {10, 1.004}, {20, 0.999}, {30, 1.003}, {40, 1.001}}).drift, 0);
}

}  // namespace
}  // namespace sav::testing
