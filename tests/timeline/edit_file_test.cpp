#include "timeline/edit_file/edit_file.h"

#include <gtest/gtest.h>

#include "support/captured_log.h"
#include "support/matchers.h"
#include "support/scratch.h"
#include "support/shoots.h"

namespace sav {
namespace {

using namespace std::chrono_literals;
using testing::camera_rolling;
using testing::fails_with;
using ::testing::HasSubstr;

constexpr FrameRate k2997{30000, 1001};

/// Uses every field of the format.
Edit sample_edit() {
  Shoot shoot{{camera_rolling("wide", View::kExo, {{0s, 10010ms}, {20s, 30s}}, k2997),
               camera_rolling("head", View::kEgo, {{-1'234'567us, 10020ms}}, {60000, 1001})},
              {testing::sound_clip("/shoot/voice \"寿司\".wav", {0s, 30s}, 4)}};
  shoot.sound[0].media.audio->start_sample = 4'000'000'001;
  shoot.sound_channel = 2;
  Clip& head = shoot.cameras[1].clips[0];
  head.clock_rate = 48007.0 / 48000;
  head.media.video->variable_rate = head.media.video->hdr = true;
  head.media.video->rotation = 270;
  head.media.video->timecode = StartTimecode{123'456, true, TimecodeSource::kSonyData};
  Edit edit = testing::edit_of(shoot, {{0, {0, 120}}, {1, {120, 300}}, {0, {599, 800}}}, k2997);
  edit.drop_frame = true;
  edit.start_frame = 107'892;
  edit.made_with = {{"scorer", "starter"}};
  edit.shots[1].confidence = 0.875;
  edit.shots[1].reason = "hands at work";
  edit.transcript = {{{-500ms, 1'250'001us}, "Fold it <over>."}, {{2s, 3s}, "寿司"}};
  return edit;
}

class EditFile : public ::testing::Test {
 protected:
  /// Reads the sample's file with the first `from` changed to `to`.
  Edit read_changed(std::string_view from, std::string_view to) {
    std::string text = to_edit_json(sample_edit());
    text.replace(text.find(from), from.size(), to);
    return read_edit_json(scratch.write("cut.json", text));
  }

  testing::Scratch scratch;
  testing::CapturedLog log;
};

TEST_F(EditFile, ReadsBackExactly) {
  EXPECT_EQ(read_changed("", ""), sample_edit());
  EXPECT_EQ(log.text(), "");
}

TEST_F(EditFile, HasOneShotOnEachLine) {
  EXPECT_THAT(to_edit_json(sample_edit()), HasSubstr(R"(
    {"camera": "head", "begin": 120, "end": 300, "confidence": 0.875, "reason": "hands at work"},
)"));
}

TEST_F(EditFile, AShotAddedByHandNeedsOnlyACameraAndARange) {
  const Edit edit = read_changed(R"({"camera": "wide", "begin": 0,)",
                                 R"({"camera": "HEAD", "begin": -30, "end": 0.0}, {"camera": "wide", "begin": 0,)");
  EXPECT_EQ(edit.shots[0], (Shot{1, {-30, 0}, {0, 30}}));
  EXPECT_EQ(edit.shots[2].finished, (FrameSpan{150, 330}));
}

TEST_F(EditFile, WarnsOfACutMovedOnOneSideOnly) {
  EXPECT_EQ(read_changed(R"("end": 120)", R"("end": 130)").frame_count(), 511);
  EXPECT_THAT(log.text(), HasSubstr("shot 2 does not begin at the end of shot 1"));
  EXPECT_EQ(read_changed(R"("end": 300)", R"("end": 290)").frame_count(), 491);
  EXPECT_THAT(log.text(), HasSubstr("shot 3 does not begin at the end of shot 2"));
}

TEST_F(EditFile, ARelativePathStartsAtTheFilesFolder) {
  EXPECT_EQ(read_changed("/shoot/wide1.mov", "card/wide1.mov").shoot.cameras[0].clips[0].media.path,
            scratch / "card/wide1.mov");
}

TEST_F(EditFile, NamesEachMistakeAndItsPlace) {
  struct Mistake {
    const char *from, *to, *message;
  };
  for (const Mistake& mistake : std::initializer_list<Mistake>{
           {R"("end": 300,)", R"("end": 300)", "line 12"},
           {"sav-edit", "other", "is not an edit file"},
           {R"("version": 2,)", R"("version": 3, "layers": [],)", "version 3 of the edit format"},
           {R"("version": 2,)", "", "has no known version"},
           {R"("begin": 120)", R"("start": 120)", R"(shot 2 has the unknown key "start"; use one of: camera, begin)"},
           {R"("begin": 120,)", "", R"(shot 2 has no "begin")"},
           {R"("begin": 120)", R"("begin": 4.5)", R"(shot 2: "begin" is 4.5; use a whole number)"},
           {R"("begin": 120)", R"("begin": "0:04")", "use a number without quotes"},
           {R"("begin": 120)", R"("begin": 1e30)", "to 1000000000"},
           {R"("begin": 120)", R"("begin": 300)", "shot 2 runs from frame 300 to 300; make it end after it begins"},
           {R"("camera": "head")", R"("camera": "haed")",
            R"(shot 2: no camera is called "haed"; use one of: wide, head)"},
           {R"("begin": 599)", R"("begin": 500)", "wide has footage for frames 0 to 300, 599 to 898"},
           {R"("shots": [)", R"("shots": [7,)", "shot 1 is not an object"},
           {"30000/1001", "fast", R"("rate" is "fast")"},
           {"01:00:00;00", "01:01:00;00", "a timecode that exists at 29.97 fps"},
           {R"("exo")", R"("side")", R"(camera 1: "view" is "side")"},
           {R"("hdr": true)", R"("hdr": 1)", R"(the video of clip 1 of camera head: "hdr" is 1)"},
           {R"("offset_s": 20)", R"("offset_s": 1e300)", "at most 360000 seconds"},
           {R"("rotation": 270)", R"("rotation": 45)", "use 0, 90, 180 or 270"},
           {R"("sound_channel": 3)", R"("sound_channel": 0)", "use 1 to 1024"},
           {R"("sound_channel": 3)", R"("sound_channel": 5)", "has 4 channels, so channel 5 cannot be heard"},
           {R"("end_s": 3)", R"("end_s": 1)", R"(line 2 of the transcript: "end_s" is 1)"},
           {R"("starter")", "1", R"("made_with")"}}) {
    EXPECT_THAT([&] { read_changed(mistake.from, mistake.to); }, fails_with("cut.json: ", mistake.message));
  }
}

TEST_F(EditFile, RefusesToWriteAPathItCouldNotReadBack) {
  Edit edit = sample_edit();
  edit.shoot.sound[0].media.path = "/caf\xE9.wav";
  EXPECT_THAT([&] { to_edit_json(edit); }, fails_with("/caf", "is not UTF-8"));
}

}  // namespace
}  // namespace sav
