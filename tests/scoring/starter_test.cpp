#include "scoring/starter/starter.h"

#include <gmock/gmock.h>

#include "cues/camera_rating.h"
#include "director/director.h"
#include "scoring/two_view_scorer.h"

namespace sav {
namespace {

using namespace std::chrono_literals;
using ::testing::ElementsAre;

constexpr View kEgo = View::kEgo;
constexpr View kExo = View::kExo;

/// Twenty seconds of a close-up (camera 0) and two wide cameras, with steady work until a test says otherwise.
class StarterEdit : public ::testing::Test {
 protected:
  /// Changes a camera's cues from 8 s to 14 s.
  void in_the_middle(int camera, float FrameCues::* cue, float value) {
    for (int sample = 16; sample < 28; ++sample) cues_[camera][0][sample].*cue = value;
  }

  std::vector<Shot> edit(const std::vector<ScoredSentence>& sentences = {}, const StarterOptions& options = {}) {
    const auto cues = std::make_shared<const ShootCues>(shoot_, FrameRate{2, 1}, cues_);
    TwoViewScorer scorer(shoot_, std::make_shared<Starter>(cues, sentences, 0s, options),
                         [&](int camera, Time time) { return rate_camera(*cues, camera, time); });
    return direct(shoot_, {{10, 1}, {{0, 200}}}, scorer, {});
  }

  static auto shot(int camera, int64_t end, const std::string& reason = "") {
    using ::testing::Field;
    return ::testing::AllOf(Field(&Shot::camera, camera), Field(&Shot::shoot, Field(&FrameSpan::end, end)),
                            Field(&Shot::reason, ::testing::HasSubstr(reason)));
  }

 private:
  static Camera camera(const std::string& name, View view) {
    return {name, view, {{{.path = "/" + name, .duration = 20s, .video = VideoInfo{16, 9, {10, 1}}}}}};
  }
  static std::vector<std::vector<FrameCues>> steady(float view_logit, float subject) {
    return {std::vector(40, FrameCues{.view_logit = view_logit, .subject = subject})};
  }

  Shoot shoot_{{camera("hands", kEgo), camera("front", kExo), camera("back", kExo)}};
  std::vector<std::vector<std::vector<FrameCues>>> cues_{steady(5, 0.6F), steady(-3, 0.6F), steady(-3, 0.5F)};
};

TEST_F(StarterEdit, OpensWideAndStaysOnSteadyWork) {
  EXPECT_THAT(edit({}, {.opening = 2s}), ElementsAre(shot(1, 20, "the place"), shot(0, 200, "shows the work")));
}

TEST_F(StarterEdit, LeavesACloseUpThatLooksLessLikeOneThanUsual) {
  in_the_middle(0, &FrameCues::view_logit, 1);
  EXPECT_THAT(edit(), ElementsAre(shot(0, 80), shot(1, 140, "no work"), shot(0, 200)));
}

TEST_F(StarterEdit, LeavesACloseUpInWhichNothingMoves) {
  in_the_middle(0, &FrameCues::activity, 0);
  EXPECT_THAT(edit(), ElementsAre(shot(0, 80), shot(1, 140, "no work"), shot(0, 200)));
}

TEST_F(StarterEdit, LeavesASwingingCamera) {
  in_the_middle(0, &FrameCues::scene_change, 0.4F);
  EXPECT_THAT(edit(), ElementsAre(shot(0, 80), shot(1, 140, "swinging"), shot(0, 200)));
}

TEST_F(StarterEdit, NoWordsKeepADarkCameraOnScreen) {
  in_the_middle(0, &FrameCues::brightness, 0.01F);
  EXPECT_THAT(edit({{{0s, 20s}, 9}}), ElementsAre(shot(0, 80), shot(1, 140, "dark"), shot(0, 200)));
}

TEST_F(StarterEdit, GoesWideForTalk) {
  EXPECT_THAT(edit({{{0s, 6s}, -4}, {{6s, 20s}, 2}}), ElementsAre(shot(1, 60, "talk"), shot(0, 200)));
}

TEST_F(StarterEdit, TakesTheOtherWideCameraWhileTheBestIsBlurred) {
  in_the_middle(1, &FrameCues::sharpness, 0.3F);
  EXPECT_THAT(edit({{{0s, 20s}, -4}}), ElementsAre(shot(1, 80), shot(2, 140), shot(1, 200)));
}

}  // namespace
}  // namespace sav
