#include "director/director.h"

#include <cmath>

#include <fmt/ranges.h>
#include <gtest/gtest.h>

#include "director/camera_range.h"
#include "director/fake_view_model.h"
#include "support/matchers.h"
#include "support/shoots.h"

namespace sav {
namespace {

using namespace std::chrono_literals;
using testing::camera_rolling;
using ::testing::ElementsAre;
using testing::FakeViewModel;

/// A head camera and two wide ones, 30 s at 10 frames a second. The hands are at work from 10 s to 20 s.
class Director : public ::testing::Test {
 protected:
  std::vector<Shot> run() {
    TwoViewScorer adapter = testing::scorer_of(shoot, model, rate_camera);
    return direct(shoot, {rate, {range}, rules, words, beats, likeness}, adapter, options);
  }

  /// "front 0-100, aria 100-200".
  std::string cuts() {
    std::vector<std::string> parts;
    for (const Shot& shot : run()) {
      parts.push_back(fmt::format("{} {}-{}", shoot.cameras[shot.camera].name, shot.shoot.begin, shot.shoot.end));
    }
    return fmt::to_string(fmt::join(parts, ", "));
  }

  std::vector<std::string> reasons() {
    std::vector<std::string> all;
    for (const Shot& shot : run()) all.push_back(shot.reason);
    return all;
  }

  /// The message with which both direct() and check_rules() refuse.
  std::string refusal() {
    try {
      check_rules(shoot, {rate, {range}, rules});
    } catch (const Error& error) {
      EXPECT_THAT([&] { run(); }, ::testing::ThrowsMessage<Error>(::testing::StrEq(error.what())));
      return error.what();
    }
    return "not refused";
  }

  void roll(int camera, const std::vector<TimeSpan>& spans) {
    shoot.cameras[camera] = camera_rolling(shoot.cameras[camera].name, shoot.cameras[camera].view, spans);
  }
  void pin(std::string_view text) { rules.pins.push_back(parse_camera_range(text)); }
  void ban(std::string_view text) { rules.bans.push_back(parse_camera_range(text)); }

  Shoot shoot{{camera_rolling("aria", View::kEgo, {{0s, 30s}}), camera_rolling("front", View::kExo, {{0s, 30s}}),
               camera_rolling("side", View::kExo, {{0s, 30s}})}};
  FrameRate rate{10, 1};
  FrameSpan range{0, 300};
  Rules rules;
  std::vector<TimeSpan> words, beats;
  std::vector<std::vector<double>> likeness;
  TwoViewScorer::RateCamera rate_camera{[](int camera, Time) { return CameraRating{camera == 2 ? -0.5F : 0.0F}; }};
  FakeViewModel model{[](const ViewQuery& query) { return TimeSpan{10s, 20s}.contains(query.time) ? 0.9F : 0.2F; }};
  DirectorOptions options;
};

TEST_F(Director, FollowsTheScorerWithTheBestCameraOfEachKind) {
  EXPECT_THAT(run(), ElementsAre(Shot{1, {0, 100}, {0, 100}, 0.8, "wide view preferred"},
                                 Shot{0, {100, 200}, {100, 200}, 0.9, "hands at work"},
                                 Shot{1, {200, 300}, {200, 300}, 0.8, "wide view preferred"}));
}

TEST_F(Director, IgnoresAPreferenceNotWorthTwoCuts) {
  model = FakeViewModel([](const ViewQuery& query) { return TimeSpan{10s, 13s}.contains(query.time) ? 0.6F : 0.2F; });
  EXPECT_EQ(cuts(), "front 0-300");
}

TEST_F(Director, BiasShiftsTheLogOdds) {
  rules.close_up_bias = std::log(36.0);  // Odds of 1:4 become 9:1.
  range = {0, 100};
  EXPECT_THAT(run(), ElementsAre(Shot{0, {0, 100}, {0, 100}, 0.9, "hands at work"}));
  rules.close_up_bias = -1e300;
  EXPECT_EQ(cuts(), "front 0-100");
}

TEST_F(Director, OneBeamWithoutRulesOrCostsSelectsStepByStep) {
  const auto p_ego = [](const ViewQuery& query) {
    const bool was_ego = !query.history.empty() && query.history.back().camera == 0;
    return static_cast<float>(0.5 + 0.3 * std::sin(1 + 2 * to_seconds(query.time)) + (was_ego ? 0.1 : -0.1));
  };
  model = FakeViewModel(p_ego, 500ms);
  rules.min_shot = 0s;
  options = {.beam = 1, .cut_cost = 0};
  ViewQuery query;
  for (const Shot& shot : run()) {
    for (int64_t frame = shot.shoot.begin; frame < shot.shoot.end; frame += 5) {
      query.time = rate.time_of(frame);
      ASSERT_EQ(shot.camera, p_ego(query) > 0.5 ? 0 : 1) << frame;
      query.history = {{shot.camera, {query.time, query.time + 500ms}}};
    }
  }
  EXPECT_EQ(query.time, 29500ms);
}

TEST_F(Director, MovesCutsToGapsBetweenWords) {
  // The last two words touch at a time that is not on a frame.
  words = {{9600ms, 10200ms}, {19700ms, 20110ms}, {20110ms, 20600ms}};
  EXPECT_EQ(cuts(), "front 0-102, aria 102-201, front 201-300");
}

TEST_F(Director, PaysToAvoidCuttingALongWord) {
  words = {{9500ms, 10700ms}};
  options.mid_word_cost = 0;
  EXPECT_EQ(run()[1].shoot.begin, 100);
  options.mid_word_cost = 1;
  EXPECT_EQ(run()[1].shoot.begin, 95);
}

/// The wide view is preferred throughout, at the pace of the default settings.
class PacedDirector : public Director {
 protected:
  PacedDirector() {
    options.pace = {.tiring = 0.2, .brief_cost = 3, .off_beat_cost = 1.5, .like_angle_cost = 8, .jump_cost = 15};
    ban("aria");
  }
};

TEST_F(PacedDirector, ALongStretchGetsAnotherAngleOnABeat) {
  beats = {{7300ms, 7300ms}, {12100ms, 12100ms}, {21700ms, 21700ms}, {25900ms, 25900ms}};
  EXPECT_EQ(cuts(), "front 0-73, side 73-121, front 121-217, side 217-259, front 259-300");
  EXPECT_EQ(reasons()[1], "keeps the pace of cuts");
}

TEST_F(PacedDirector, NeverCutsToABadAngleForVariety) {
  rate_camera = [](int camera, Time) {
    return CameraRating{.merit = camera == 2 ? -0.5F : 0.0F, .is_good = camera != 2};
  };
  EXPECT_EQ(cuts(), "front 0-300");
}

TEST_F(PacedDirector, DoesNotFlickerBetweenLikeAngles) {
  rate_camera = [](int camera, Time time) { return CameraRating{.merit = time / 5s % 2 == camera - 1 ? 0.0F : -2.0F}; };
  EXPECT_EQ(run().size(), 6);
  likeness = {{1, 0, 0}, {0, 1, 1}, {0, 1, 1}};
  EXPECT_LE(run().size(), 2);
}

TEST_F(PacedDirector, AJumpInTimeChangesTheAngle) {
  for (const int camera : {0, 1, 2}) roll(camera, {{0s, 6s}, {25s, 30s}});
  EXPECT_EQ(cuts(), "front 0-60, side 250-300");
  EXPECT_EQ(reasons()[1], "hides a jump in time");
}

TEST_F(PacedDirector, AMaximumShotGivesNoCutawaysOfTheLeastLength) {
  rules.max_shot = 10s;
  for (const Shot& shot : run()) EXPECT_GT(shot.shoot.length(), 25);
}

TEST_F(Director, LeavesAFaultyCameraAndSaysWhy) {
  rate_camera = [](int camera, Time time) {
    return camera == 0 && time > 15s ? CameraRating{-6, "is dark"} : CameraRating{};
  };
  EXPECT_EQ(cuts(), "front 0-100, aria 100-150, front 150-300");
  EXPECT_EQ(reasons().back(), "aria is dark");
}

TEST_F(Director, ObeysRulesToTheFrame) {
  model = FakeViewModel([](const ViewQuery&) { return 0.9F; });
  rules.wide_opening = 3200ms;
  rules.wide_ending = 2100ms;
  pin("SIDE@12.3-15.7");
  EXPECT_EQ(cuts(), "front 0-32, aria 32-123, side 123-157, aria 157-279, front 279-300");
  EXPECT_THAT(reasons(), ElementsAre("wide opening", "hands at work", "pinned", "hands at work", "wide ending"));
  EXPECT_EQ(run()[2].confidence, 1);
}

TEST_F(Director, CutsAwayForTheMaximumShotEvenToASecondBestCamera) {
  ban("aria");
  rules.max_shot = 14s;
  EXPECT_EQ(cuts(), "front 0-140, side 140-160, front 160-300");
  EXPECT_THAT(reasons(), ElementsAre("best wide camera", "keeps the pace of cuts", "best wide camera"));
}

TEST_F(Director, WithOneKindOfCameraUsesMeritAlone) {
  shoot.cameras[0].clips.clear();
  EXPECT_THAT(run(), ElementsAre(Shot{1, {0, 300}, {0, 300}, 0.622, "best wide camera"}));  // logistic(0.5)
  EXPECT_THAT(model.batches, ::testing::IsEmpty());
}

TEST_F(Director, LeavesOutTimeWhenNoCameraRolls) {
  shoot.cameras.resize(1);
  roll(0, {{1s, 5s}, {8s, 9s}});
  EXPECT_THAT(run(), ElementsAre(Shot{0, {10, 50}, {0, 40}, 1, "only camera rolling"},
                                 Shot{0, {80, 90}, {40, 50}, 1, "only camera rolling"}));
}

TEST_F(Director, HoldsAShotAcrossChapters) {
  roll(0, {{0s, 15060ms}, {15060ms, 30s}});
  EXPECT_EQ(cuts(), "front 0-100, aria 100-200, front 200-300");
}

TEST_F(Director, ARuleFromTheStartCoversTimeBeforeZero) {
  roll(0, {{-5s, 30s}});
  roll(1, {{-5s, 30s}});
  range.begin = -50;
  ban("front@-10");
  EXPECT_EQ(run().front().camera, 0);
}

TEST_F(Director, RefinesTheGridRatherThanRefuse) {
  for (const auto& [min, max] : {std::pair{2200ms, 2400ms}, std::pair{2300ms, 2300ms}}) {
    rate = {50, 1};
    range.end = 1495;
    rules = {.min_shot = min, .max_shot = max};
    const std::vector<Shot> shots = run();
    EXPECT_EQ(shots.back().shoot.end, range.end);
    for (const Shot& shot : shots) {
      EXPECT_GE(rate.time_of(shot.shoot.length()), min);
      EXPECT_LE(rate.time_of(shot.shoot.length()), max);
    }
  }
}

TEST_F(Director, AsksAScorerWithoutMemoryOncePerStep) {
  ban("front@5-");
  ban("aria@25-");
  run();
  ASSERT_EQ(model.batches.size(), 1);
  ASSERT_EQ(model.batches[0].size(), 50);
  EXPECT_EQ(model.batches[0][9], (ViewQuery{4500ms, {}, 0, 1}));
  EXPECT_EQ(model.batches[0][10], (ViewQuery{5s, {}, 0, 2}));
}

TEST_F(Director, NeverRepeatsAQueryWithinABatch) {
  model = FakeViewModel([](const ViewQuery&) { return 0.4F; }, 1s);
  run();
  EXPECT_GT(model.batches[20].size(), 3);
  for (const std::vector<ViewQuery>& batch : model.batches) {
    for (const ViewQuery& query : batch) ASSERT_EQ(std::ranges::count(batch, query), 1);
  }
}

TEST_F(Director, AScoreThatIsNotANumberIsNotTheUsersFault) {
  model = FakeViewModel([](const ViewQuery&) { return NAN; });
  EXPECT_THROW(run(), SystemError);
}

TEST_F(Director, NamesOnlyTheRulesInConflict) {
  rules = {.max_shot = 6s, .wide_opening = 3s};
  pin("side@3-5");
  pin("aria@10-20");
  ban("front@22-");
  EXPECT_EQ(refusal(),
            "`pins` aria@0:10.0-0:20.0 and `max_shot` 6 cannot be met together at 0:16.0; "
            "shorten or move a pin, or raise or drop `max_shot`");
}

TEST_F(Director, NamesAConflictOfThreeRules) {
  pin("aria@10-11");
  ban("aria@-9.5");
  ban("aria@11-");
  EXPECT_THAT(refusal(),
              ::testing::StartsWith("`pins` aria@0:10.0-0:11.0, `bans` aria@0:00.0-0:09.5, `bans` aria@0:11.0- "
                                    "and `min_shot` 2 cannot be met together at 0:11.0"));
}

TEST_F(Director, NamesTheFootageThatARuleContradicts) {
  roll(0, {{0s, 12s}});
  pin("aria@10-20");
  EXPECT_EQ(refusal(),
            "`pins` aria@0:10.0-0:20.0 cannot be met at 0:12.0, where only front and side are rolling; "
            "shorten or move a pin");
}

TEST_F(Director, RefusesRulesThatMakeNoSense) {
  const auto refuses = [&](const Rules& bad, const char* message) {
    rules = bad;
    EXPECT_THAT(refusal(), ::testing::HasSubstr(message));
  };
  refuses({.pins = {{"head"}}}, "`pins` head: no camera is called \"head\"; use one of: aria, front, side");
  refuses({.bans = {{"aria", {40s, 50s}}}}, "`bans` aria@0:40.0-0:50.0: no camera is rolling then");
  refuses({.pins = {{"aria", {-1s, 5s}}}}, "use times from 0");
  refuses({.pins = {{"aria", {1s, 1010ms}}}}, "holds no frame");
  refuses({.min_shot = -1s}, "`min_shot` -1: use 0 to");
  refuses({.wide_ending = -1s}, "`wide_ending` -1: use 0 to");
  refuses({.min_shot = 5s, .max_shot = 3500ms}, "`min_shot` 5 is longer than `max_shot` 3.5");
  refuses({.min_shot = 2010ms, .max_shot = 2020ms}, "no whole number of frames");
  refuses({.min_shot = 0s, .max_shot = 0s}, "`max_shot` 0 is shorter than a frame");
  refuses({.close_up_bias = INFINITY}, "`close_up_bias` inf");
  shoot.cameras[1].name = "ARIA";
  refuses({.pins = {{"Aria"}}}, "more than one camera is called \"Aria\"");
  shoot.cameras.resize(1);
  refuses({.wide_opening = 3s}, "`wide_opening` 3 needs a wide camera");
  range = {400, 500};
  refuses({}, "no camera has a whole frame between 0:40.0 and 0:50.0");
}

/// Knows nothing of views: it likes camera 0, then 1, then 2, for ten seconds each.
class RoundRobin : public Scorer {
 public:
  [[nodiscard]] Time memory() const override { return {}; }
  std::vector<std::vector<CameraScore>> score(std::span<const Query> queries) override {
    std::vector<std::vector<CameraScore>> scores;
    for (const Query& query : queries) {
      scores.emplace_back();
      for (const int camera : query.cameras) {
        scores.back().push_back(camera == query.span.begin / 10s ? CameraScore{0, 0.7, "its turn"}
                                                                 : CameraScore{-1, 0.3});
      }
    }
    return scores;
  }
};

TEST_F(Director, FollowsAScoreForEachCameraWhateverTheirViews) {
  for (Camera& camera : shoot.cameras) camera.view = View::kExo;
  RoundRobin scorer;
  EXPECT_THAT(
      direct(shoot, {rate, {range}}, scorer, options),
      ElementsAre(Shot{0, {0, 100}, {0, 100}, 0.7, "its turn"}, Shot{1, {100, 200}, {100, 200}, 0.7, "its turn"},
                  Shot{2, {200, 300}, {200, 300}, 0.7, "its turn"}));
}

TEST_F(Director, EvaluationSeesTheOddsThatTheDirectorIsGiven) {
  TwoViewScorer scorer = testing::scorer_of(shoot, model, rate_camera);
  const std::vector cameras{0, 2};
  const std::vector<CameraScore> scores = scorer.score(std::vector{Query{{12s, 13s}, cameras}}).front();
  const float p_ego = scorer.p_ego(std::vector{ViewQuery{12s, {}, 0, 2}}).front();
  EXPECT_NEAR(p_ego / (1 - p_ego), std::exp(scores[0].value - scores[1].value), 1e-3);
  EXPECT_NEAR(p_ego / (1 - p_ego), 9 * std::exp(0.5), 1e-3);
}

}  // namespace
}  // namespace sav
