#include "core/forecast.h"

#include <gtest/gtest.h>

namespace sav {
namespace {

Forecast pictures_then_render() {
  Forecast forecast;
  forecast.expect(RunStep::kPictures, 600);
  forecast.expect(RunStep::kRender, 300);
  return forecast;
}

TEST(Forecast, CountsTheStepsToCome) {
  EXPECT_DOUBLE_EQ(pictures_then_render().seconds_left(RunStep::kPictures, 0, 0), 900);
  EXPECT_DOUBLE_EQ(pictures_then_render().seconds_left(RunStep::kOther, 0.5, 10), 910);
}

TEST(Forecast, LearnsHowFastTheMachineIs) {
  for (const double pace : {0.1, 1.0, 4.0}) {
    Forecast forecast = pictures_then_render();
    EXPECT_NEAR(forecast.seconds_left(RunStep::kPictures, 0.5, 300 * pace), 600 * pace, 60 * pace);
    forecast.finish(RunStep::kPictures, 600 * pace);
    EXPECT_NEAR(forecast.seconds_left(RunStep::kRender, 0, 0), 300 * pace, 30 * pace);
  }
}

TEST(Forecast, TrustsAStepsOwnPaceOverTheEarlierOnes) {
  Forecast forecast = pictures_then_render();
  forecast.finish(RunStep::kPictures, 20);
  EXPECT_NEAR(forecast.seconds_left(RunStep::kRender, 0.25, 75), 225, 10);
}

TEST(Forecast, LearnsNothingFromAStepThatWasCached) {
  Forecast forecast = pictures_then_render();
  forecast.expect(RunStep::kPictures, 0);
  forecast.finish(RunStep::kPictures, 0.1);
  EXPECT_DOUBLE_EQ(forecast.seconds_left(RunStep::kRender, 0, 0), 300);
}

}  // namespace
}  // namespace sav
