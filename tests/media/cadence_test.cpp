#include "media/probe/cadence.h"

#include <random>

#include "media/studio.h"

namespace sav::testing {
namespace {

using ::testing::FieldsAre;

Cadence cadence_of(const FrameRun& run, const std::vector<FrameRate>& declared = {}) {
  return find_cadence({&run, 1}, declared);
}

FrameRun evenly(FrameRate rate, int frames) {
  FrameRun run;
  for (int i = 0; i < frames; ++i) run.push_back(rate.time_of(i));
  return run;
}

TEST(Cadence, MillisecondTimestampsAreNotAVariableRate) {
  for (const FrameRate rate : {FrameRate{24000, 1001}, {24, 1}, {30000, 1001}, {30, 1}, {60000, 1001}, {120, 1}}) {
    FrameRun run = evenly(rate, 600);
    for (Time& time : run) time = std::chrono::round<std::chrono::milliseconds>(time);
    EXPECT_THAT(cadence_of(run), FieldsAre(rate, false));
  }
}

TEST(Cadence, KeepsAnUnusualRateThatTheFramesFollow) {
  EXPECT_THAT(cadence_of(evenly({25, 2}, 50), {{25, 2}}), FieldsAre(FrameRate{25, 2}, false));
}

TEST(Cadence, IgnoresADeclaredRateThatTheFramesDoNotFollow) {
  EXPECT_THAT(cadence_of(evenly({25, 1}, 50), {{50, 1}}), FieldsAre(FrameRate{25, 1}, false));
}

TEST(Cadence, APhoneThatRunsFastGetsTheStandardRateAndIsVariable) {
  FrameRun run = evenly({3002, 100}, 3000);
  std::minstd_rand random(run.size());
  for (Time& time : run) time += Time(random() % 2000);
  EXPECT_THAT(cadence_of(run, {{3002, 100}}), FieldsAre(FrameRate{30, 1}, true));
}

TEST(Cadence, OneDroppedFrameMakesTheRateVariable) {
  FrameRun run = evenly({25, 1}, 100);
  run.erase(run.begin() + 40);
  EXPECT_THAT(cadence_of(run, {{25, 1}}), FieldsAre(FrameRate{25, 1}, true));
}

}  // namespace
}  // namespace sav::testing
