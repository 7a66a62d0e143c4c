#include <random>

#include "ingest/cameras.h"
#include "ingest/clock_fit.h"
#include "ingest/shoot_clock.h"
#include "support/matchers.h"
#include "support/seeded_random.h"
#include "support/shoots.h"
#include "timeline/events.h"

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

TEST(FollowSoundtrack, KeepsWhatWasSimultaneousAndPutsTheSoundOnWholeFrames) {
  std::mt19937 random = seeded_random(4);
  const auto between = [&](double low, double high) { return std::uniform_real_distribution(low, high)(random); };
  for (int trial = 0; trial < 200; ++trial) {
    Shoot before{{camera_rolling("wide", View::kExo, {{0s, 3600s}})},
                 {sound_clip("/a.wav", {0s, 1800s}), sound_clip("/b.wav", {0s, 1800s})}};
    before.cameras[0].clips[0].clock_rate = between(0.9998, 1.0002);
    before.sound[0].clock_rate = before.sound[1].clock_rate = between(0.9998, 1.0002);
    before.sound[0].offset = trial == 0 ? 20ms : from_seconds(between(-100, 100));
    before.sound[1].offset = before.sound[0].span().end;
    const FrameRate rate = trial % 2 == 0 ? kRate : FrameRate{60000, 1001};
    Shoot after = before;
    follow_soundtrack(after, rate);

    const auto heard_at = [](const Shoot& shoot, Time shown) {
      return to_seconds(shoot.sound[1].to_file(shoot.cameras[0].clips[0].to_shoot(shown)));
    };
    for (const Time shown : {0s, 3600s}) EXPECT_NEAR(heard_at(after, shown), heard_at(before, shown), 1e-5);
    EXPECT_THAT(after.sound, ::testing::Each(::testing::Field(&Clip::clock_rate, 1.0)));
    EXPECT_EQ(after.sound[0].offset, rate.time_of(rate.nearest_frame(after.sound[0].offset)));
    EXPECT_EQ(after.sound[1].offset, after.sound[0].span().end);
    EXPECT_EQ(editable_frames(after, rate).begin, 0);
  }
}

TEST(ClockFit, FindsDriftAndAStepAmongStrayReadings) {
  std::mt19937 random = seeded_random(4);
  std::normal_distribution scatter(0.0, 0.001);
  std::vector<ClockReading> readings(300);
  for (int i = 0; i < 300; ++i) {
    const double stray = i % 37 == 5 ? i : 0, step = i < 100 ? 0 : 0.04;
    readings[i] = {8.0 * i, 20 + 150e-6 * 8 * i + step + stray + scatter(random)};
  }
  const ClockFit fit = fit_clock(readings);
  EXPECT_NEAR(fit.drift, 150e-6, 1e-6);
  EXPECT_THAT(fit.levels, ::testing::Pointwise(::testing::DoubleNear(0.001), {20.04, 20.0}));
  EXPECT_EQ(fit.level_of[5], -1);
}

TEST(ClockFit, SeesNoDriftInAFewSecondsOrInScatter) {
  EXPECT_EQ(fit_clock({{0, 1}, {4, 1.001}, {8, 1.002}, {12, 1.003}}).drift, 0);
  EXPECT_EQ(fit_clock({{0, 1}, {10, 1.004}, {20, 0.999}, {30, 1.003}, {40, 1.001}}).drift, 0);
}

}  // namespace
}  // namespace sav::testing
