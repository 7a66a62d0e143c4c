#include "metrics/edit_metrics.h"

#include <gtest/gtest.h>

namespace sav {
namespace {

using namespace std::chrono_literals;

/// Camera 0 is good for 4 s and then bad, camera 1 the reverse, and camera 2 fair throughout.
GradedEdit edit_of(int first, int second) {
  return {.shots = {{first, {0s, 4s}, 0.9, {0, 1, 2}}, {second, {4s, 8s}, 0.6, {0, 1, 2}}},
          .grades = {{0, {0s, 4s}, Grade::kGood},
                     {0, {4s, 8s}, Grade::kBad},
                     {1, {0s, 4s}, Grade::kBad},
                     {1, {4s, 8s}, Grade::kGood},
                     {2, {0s, 8s}, Grade::kFair}}};
}

TEST(EditMetrics, ScoreTheEditBesideControlsThatDoNotDependOnIt) {
  const EditEvaluation right = score_edits(std::array{edit_of(0, 1)}), mixed = score_edits(std::array{edit_of(2, 0)});
  EXPECT_EQ(right.graded_s, 8);
  EXPECT_EQ(right.median_shot_s, 4);
  EXPECT_EQ(right.model.good, 100);
  EXPECT_EQ(mixed.model.good, 0);
  EXPECT_EQ(mixed.model.bad, 50);
  EXPECT_EQ(mixed.doubtful.bad, 100);
  EXPECT_EQ(mixed.sure.bad, 0);
  EXPECT_EQ(mixed.cameras_in_turn.good, 100);
  for (const EditScore control : {right.random_cameras, mixed.random_cameras}) {
    EXPECT_NEAR(control.good, 100.0 / 3, 1e-9);
    EXPECT_NEAR(control.bad, 100.0 / 3, 1e-9);
  }
}

TEST(EditMetrics, ControlsShowOnlyCamerasThatRollAndChangeAtEachCut) {
  GradedEdit edit = edit_of(0, 1);
  edit.shots[0].rolling = {0};
  const EditEvaluation scores = score_edits(std::array{edit});
  EXPECT_EQ(scores.cameras_in_turn.good, 100);
  EXPECT_EQ(scores.random_cameras.good, 75);
  EXPECT_EQ(scores.random_cameras.bad, 0);
}

}  // namespace
}  // namespace sav
