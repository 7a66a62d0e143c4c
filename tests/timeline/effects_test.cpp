// What a format cannot say of crops, rotation and speed. tests/python/test_effects.py checks what it does say.

#include <nlohmann/json.hpp>

#include "support/captured_log.h"
#include "support/matchers.h"
#include "support/shoots.h"
#include "timeline/formats.h"
#include "timeline/shot_clock.h"

namespace sav::testing {
namespace {

using namespace std::chrono_literals;
using ::testing::HasSubstr;

Edit edit_with(std::optional<Crop> crop, double speed = 1, int rotation = 0) {
  Edit edit =
      edit_of({{camera_rolling("wide", View::kExo, {{0s, 10s}}), camera_rolling("head", View::kEgo, {{0s, 10s}})}},
              {{0, {0, 50}}, {1, {50, 250}}});
  edit.shoot.sound = {sound_clip("/voice.wav", {0s, 10s})};
  edit.shoot.cameras[1].rotation = rotation;
  edit.shots[1].crop = crop;
  edit.shots[1].speed = speed;
  lay_out(edit.shots);
  return edit;
}

auto writing(const Edit& edit, const char* path, std::optional<Editor> editor = {}) {
  return [=] { return find_timeline_format(path)->write(edit, {editor}, path).front().text; };
}

constexpr Crop kCorner{0, 0, 0.5, 0.5};

TEST(Effects, AnEdlRefusesThemAndNamesAnotherFormat) {
  EXPECT_THAT(writing(edit_with(kCorner), "a.edl"), fails_with("crop of shot 2", ".xml or .fcpxml"));
  EXPECT_THAT(writing(edit_with({}, 2), "a.edl", Editor::kPremiere), fails_with("speed of shot 2", "write .xml"));
  EXPECT_THAT(writing(edit_with({}, 1, 180), "a.edl", Editor::kResolve), fails_with("camera head", "write .fcpxml"));
}

TEST(Effects, OtioIsRefusedForAProgramThatWouldDropThem) {
  EXPECT_THAT(writing(edit_with(kCorner), "a.otio", Editor::kPremiere), fails_with("crop", "Premiere", ".xml"));
  EXPECT_THAT(writing(edit_with({}, 1, 90), "a.otio", Editor::kKdenlive), fails_with("rotation", ".kdenlive"));
  EXPECT_THAT(writing(edit_with({}, 2), "a.otio", Editor::kKdenlive), fails_with("speed", ".kdenlive"));
}

TEST(Effects, OtioKeepsTheCropAndTheLevelInItsMetadataAndWarns) {
  const CapturedLog log;
  const nlohmann::json tracks = nlohmann::json::parse(writing(edit_with(kCorner, 4), "a.otio")())["tracks"]["children"];
  EXPECT_EQ(tracks[1]["children"][1]["metadata"]["sav"]["crop"]["width"], 0.5);
  EXPECT_EQ(tracks[2]["children"][1]["metadata"]["sav"]["gain_db"], -15);
  EXPECT_THAT(log.text(), ::testing::AllOf(HasSubstr("-15 dB, first in shot 2"), HasSubstr("1920x1080")));
}

TEST(Effects, AMoveBeyondResolvesReachIsRefused) {
  const Edit edit = edit_with(Crop{0, 0, 0.05, 0.05});
  for (const char* path : {"a.fcpxml", "a.xml", "a.otio"})
    EXPECT_THAT(writing(edit, path, Editor::kResolve), fails_with("shot 2", "larger"));
  EXPECT_NO_THROW(writing(edit, "a.fcpxml", Editor::kFinalCut)());
}

TEST(Effects, MltWarnsOfSoundThatIsTooFastForIt) {
  const CapturedLog log;
  writing(edit_with({}, 8), "a.mlt")();
  EXPECT_EQ(log.text(), "");
  writing(edit_with({}, 10), "a.kdenlive")();
  EXPECT_THAT(log.text(), HasSubstr("first in shot 2"));
}

}  // namespace
}  // namespace sav::testing
