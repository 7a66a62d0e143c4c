#include "scoring/starter/starter.h"

#include <gmock/gmock.h>

#include "cues/camera_rating.h"
#include "cues/rhythm_cues.h"
#include "director/director.h"
#include "models/starter_parts.h"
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
  void in_the_middle(int camera, const std::function<void(FrameCues&)>& change) {
    for (int sample = 16; sample < 28; ++sample) change(analyzed.cues[camera][0][sample]);
  }
  void in_the_middle(int camera, float FrameCues::* cue, float value) {
    in_the_middle(camera, [&](FrameCues& cues) { cues.*cue = value; });
  }

  static SentenceCues talk(TimeSpan span) { return {span, -4, {1}}; }

  std::vector<Shot> edit(const std::vector<SentenceCues>& sentences = {}, const StarterOptions& options = {}) {
    const auto cues = std::make_shared<const ShootCues>(analyzed);
    TwoViewScorer scorer(analyzed.shoot, std::make_shared<Starter>(cues, sentences, analyzed.weights, 0s, options),
                         [&](int camera, Time time) {
                           return rate_camera(*cues, camera, time, heard_at(sentences, time, analyzed.weights).talk());
                         });
    return direct(analyzed.shoot, {{10, 1}, {{0, 200}}}, scorer, {});
  }

  static auto shot(int camera, int64_t end, const std::string& reason = "") {
    using ::testing::Field;
    return ::testing::AllOf(Field(&Shot::camera, camera), Field(&Shot::shoot, Field(&FrameSpan::end, end)),
                            Field(&Shot::reason, ::testing::HasSubstr(reason)));
  }

  static Camera camera(const std::string& name, View view) {
    return {name, view, {{{.path = "/" + name, .duration = 20s, .video = VideoInfo{16, 9, {10, 1}}}}}};
  }
  static std::vector<std::vector<FrameCues>> steady(float view_logit, float subject) {
    return {std::vector(
        40, FrameCues{.view_logit = view_logit, .subject = subject, .people = {.body = 1, .person = {.area = 0.1F}}})};
  }

  AnalyzedShoot analyzed{.shoot = {{camera("hands", kEgo), camera("front", kExo), camera("side", kExo)}},
                         .rate = {2, 1},
                         .cues = {steady(5, 0.6F), steady(-3, 0.6F), steady(-3, 0.5F)},
                         .weights = cue_weights_for(shipped_starter())};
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

TEST_F(StarterEdit, ShunsABackAnEmptyRoomAndATinyFigureWhileAnotherCameraRolls) {
  const std::map<std::string, People> faults{{"front shows a back", {.body = 1, .back = 1, .person = {.area = 0.1F}}},
                                             {"front shows nobody", {.anyone = 0}},
                                             {"front shows a tiny figure", {.body = 1, .person = {.area = 0.003F}}}};
  analyzed.shoot.cameras.erase(analyzed.shoot.cameras.begin());
  analyzed.cues.erase(analyzed.cues.begin());
  for (const auto& [reason, people] : faults) {
    in_the_middle(0, [&](FrameCues& cues) { cues.people = people; });
    EXPECT_THAT(edit(), ElementsAre(shot(0, 80), shot(1, 140, reason), shot(0, 200)));
  }
}

TEST_F(StarterEdit, AMachineAtWorkIsNoEmptyRoom) {
  for (int camera = 0; camera < 3; ++camera)
    in_the_middle(camera, [](FrameCues& cues) { cues.people = {.anyone = 0}; });
  EXPECT_EQ(rate_camera(ShootCues(analyzed), 1, 10s).fault, "");
  in_the_middle(1, &FrameCues::activity, 0);
  EXPECT_EQ(rate_camera(ShootCues(analyzed), 1, 10s).fault, "shows nobody");
  in_the_middle(2, &FrameCues::activity, 0);
  EXPECT_EQ(rate_camera(ShootCues(analyzed), 1, 10s).fault, "");
}

TEST_F(StarterEdit, TalkGoesToTheCameraThatIsFaced) {
  in_the_middle(2, [](FrameCues& cues) { cues.people.front = cues.people.frontality = 1; });
  EXPECT_THAT(edit({{{0s, 8s}, 3}, talk({8s, 14s}), {{14s, 20s}, 3}}),
              ElementsAre(shot(0, 80), shot(2, 140, "the talk is to this camera"), shot(0, 200)));
}

TEST_F(StarterEdit, ThePresentersCameraOverridesTheOneThatIsFaced) {
  in_the_middle(1, [](FrameCues& cues) { cues.people.front = cues.people.frontality = 1; });
  analyzed.cast.presenter = 2;
  EXPECT_THAT(edit({talk({0s, 20s})}), ElementsAre(shot(2, 200, "the presenter talks to it")));
  in_the_middle(2, &FrameCues::brightness, 0.01F);
  EXPECT_THAT(edit({talk({0s, 20s})}), ElementsAre(shot(2, 80), shot(1, 140), shot(2, 200)));
}

TEST_F(StarterEdit, FollowsTheSpeakerButGivesHandiworkItsCloseUp) {
  analyzed.cast = {.speakers = {1, 2}, .turns = {{2, {0s, 4s}}, {1, {4s, 12s}}, {2, {12s, 20s}}}};
  EXPECT_THAT(edit({talk({0s, 8s}), {{8s, 15s}, 3}, talk({15s, 20s})}),
              ElementsAre(shot(2, 40, "who is speaking"), shot(1, 80), shot(0, 150), shot(2, 200)));
}

TEST_F(StarterEdit, FollowsTheSpeakerInARoomThatIsDarkOnEveryCamera) {
  for (int camera = 0; camera < 3; ++camera) {
    for (FrameCues& cues : analyzed.cues[camera][0]) cues.brightness = 0.03F;
  }
  analyzed.cast = {.speakers = {1, 2}, .turns = {{2, {0s, 8s}}, {1, {8s, 20s}}}};
  EXPECT_THAT(edit({talk({0s, 20s})}), ElementsAre(shot(2, 80, "who is speaking"), shot(1, 200)));
}

TEST_F(StarterEdit, ChatterDoesNotMoveTheEdit) {
  EXPECT_THAT(edit({{{0s, 20s}, -4, {0, 0, 0, 0, 1}}}), ElementsAre(shot(0, 200)));
}

TEST_F(StarterEdit, BeatsLieBetweenSentencesAndAtSilentChangesOfAction) {
  for (const int sample : {6, 24}) analyzed.cues[0][0][sample].action_change = 0.3F;
  EXPECT_THAT(find_beats(analyzed, {{1s, 5s}, {5200ms, 8s}}),
              ::testing::IsSupersetOf({TimeSpan{5s, 5200ms}, TimeSpan{12s, 12s}}));
  for (const TimeSpan beat : find_beats(analyzed, {{1s, 5s}})) EXPECT_TRUE(beat.end <= 1s || beat.begin >= 5s);
}

}  // namespace
}  // namespace sav
