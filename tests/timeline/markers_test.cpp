#include "timeline/exporters/markers.h"

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "support/shoots.h"
#include "timeline/shot_clock.h"

namespace sav::testing {
namespace {

using namespace std::chrono_literals;
using ::testing::ElementsAre;

/// Two seconds are left out before the second shot, which plays at four times its speed.
Edit edit_with_jump() {
  Edit edit = edit_of({{camera_rolling("wide", View::kExo, {{0s, 20s}})}}, {{0, {0, 50}}, {0, {100, 200}}});
  edit.shots[1].speed = 4;
  lay_out(edit.shots);
  return edit;
}

std::vector<std::string> described(const Edit& edit) {
  std::vector<std::string> lines;
  for (const Marker& marker : markers_of(edit, 0.6))
    lines.push_back(fmt::format("{} {} {}", marker.frame, marker.color(), marker.text()));
  return lines;
}

TEST(Markers, AJumpNamesEachReasonOnceAndTheWordsInOrder) {
  Edit edit = edit_with_jump();
  edit.removed = {{{50, 60}, "pause"},
                  {{60, 80}, "retake", "Fold the"},
                  {{80, 90}, "filler", "um"},
                  {{90, 100}, "pause"},
                  {{200, 300}, "ending", "Cut."}};
  EXPECT_THAT(described(edit), ElementsAre("50 BLUE 2.0 s left out (pause, retake, filler): \"Fold the um\""));
  edit.removed = {{{50, 100}, "retake", "Fold"}};
  edit.shots[1].confidence = 0.5;
  edit.shots[1].reason = "a toss-up";
  EXPECT_THAT(described(edit),
              ElementsAre("50 RED Check wide (50% sure). 2.0 s left out (retake): a toss-up. Left out: \"Fold\""));
}

TEST(Markers, LongWordsAreCutBetweenCharacters) {
  Edit edit = edit_with_jump();
  edit.removed = {{{50, 100}, "", std::string(399, 'a') + "寿司"}};
  EXPECT_EQ(markers_of(edit, 0.6).at(0).note, '"' + std::string(399, 'a') + "...\"");
}

TEST(Markers, ADoubtIsMarkedWhereItIsFirstShown) {
  Edit edit = edit_with_jump();
  edit.doubts = {{{60, 70}, "gone"}, {{140, 160}, "aside", "Is it on?"}, {{198, 200}}};
  EXPECT_THAT(described(edit), ElementsAre("50 BLUE 2.0 s left out", "60 RED Possible outtake (aside): \"Is it on?\"",
                                           "74 RED Possible outtake"));
}

TEST(Markers, AChapterKeepsItsFrameAndTheOthersMakeWay) {
  Edit edit = edit_with_jump();
  edit.chapters = {{10, "Mix"}, {70, "Fold"}};
  edit.doubts = {{{100, 110}}};
  EXPECT_THAT(described(edit),
              ElementsAre("0 GREEN Mix", "50 GREEN Fold", "51 BLUE 2.0 s left out", "52 RED Possible outtake"));
}

}  // namespace
}  // namespace sav::testing
