#include "timeline/exporters/edl.h"

#include <algorithm>

#include <gmock/gmock.h>

#include "core/text.h"
#include "support/captured_log.h"
#include "support/shoots.h"
#include "timeline/timecode.h"

namespace sav {
namespace {

using namespace std::chrono_literals;
using testing::camera_rolling;
using testing::CapturedLog;
using testing::edit_of;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::StartsWith;

constexpr FrameRate k25{25, 1}, k2997{30000, 1001};

Shoot two_cameras(FrameRate rate) {
  return {
      {camera_rolling("wide", View::kExo, {{0s, 1h}}, rate), camera_rolling("head", View::kEgo, {{-2s, 1h}}, rate)}};
}

void set_timecode(Edit& edit, int camera, std::string_view timecode) {
  VideoInfo& video = *edit.shoot.cameras[camera].clips[0].media.video;
  video.timecode = parse_timecode(timecode, video.rate);
}

std::vector<std::string> event_lines(const std::string& list) {
  std::vector<std::string> lines;
  for (const std::string_view line : split(list, '\n')) {
    if (!line.empty() && std::isdigit(line[0])) lines.emplace_back(line);
  }
  return lines;
}

/// One second of each file.
Edit edit_of_files(const std::vector<std::string>& files) {
  Shoot shoot;
  std::vector<testing::CameraFrames> shots;
  for (const std::string& file : files) {
    shots.push_back({static_cast<int>(shots.size()), {0, 25}});
    shoot.cameras.push_back({file, View::kExo, {testing::video_clip(file, {0s, 1s})}});
  }
  return edit_of(shoot, shots);
}

TEST(Edl, HasExclusiveEndsInFixedColumnsAndOneSoundEvent) {
  const CapturedLog log;
  Edit edit = edit_of(two_cameras(k25), {{0, {0, 42}}, {1, {42, 90}}});
  edit.shoot.sound = {testing::sound_clip("/shoot/voice.wav", {-1s, 1h})};
  edit.start_frame = 90'000;
  set_timecode(edit, 1, "14:09:42:00");
  EXPECT_THAT(to_edl(edit), ElementsAre(R"(TITLE: Test
FCM: NON-DROP FRAME

001  WIDE1    V     C        00:00:00:00 00:00:01:17 01:00:00:00 01:00:01:17
* FROM CLIP NAME: wide1.mov
* SOURCE FILE: /shoot/wide1.mov

002  VOICE    AA    C        00:00:01:00 00:00:04:15 01:00:00:00 01:00:03:15
* FROM CLIP NAME: voice.wav
* SOURCE FILE: /shoot/voice.wav

003  HEAD1    V     C        14:09:45:17 14:09:47:15 01:00:01:17 01:00:03:15
* FROM CLIP NAME: head1.mov
* SOURCE FILE: /shoot/head1.mov
)"));
  EXPECT_EQ(log.text(), "");
}

TEST(Edl, MonoSoundFromACameraIsOneTrackOnThatCamerasReel) {
  Edit edit = edit_of(two_cameras(k25), {{0, {0, 25}}});
  set_timecode(edit, 0, "10:00:00:00");
  edit.shoot.sound = edit.shoot.cameras[0].clips;
  edit.shoot.sound[0].media.audio = AudioInfo{48000, 1};
  EXPECT_THAT(event_lines(to_edl(edit)[0])[1], StartsWith("002  WIDE1    A     C        10:00:00:00 10:00:01:00"));
}

TEST(Edl, EachSourceKeepsItsOwnWayOfCounting) {
  Edit edit = edit_of(two_cameras(k2997), {{1, {0, 1800}}, {0, {1800, 1830}}}, k2997);
  edit.drop_frame = true;
  set_timecode(edit, 1, "02:00:00:00");
  const std::string list = to_edl(edit)[0];
  EXPECT_THAT(list, HasSubstr("FCM: DROP FRAME\n\nFCM: NON-DROP FRAME\n"
                              "001  HEAD1    V     C        02:00:02:00 02:01:02:00 00:00:00;00 00:01:00;02\n"));
  EXPECT_THAT(list, HasSubstr("FCM: DROP FRAME\n002  WIDE1    V     C        00:01:00;02 00:01:01;02"));
}

TEST(Edl, RelabelsAndWarnsOfASourceAtAnotherRate) {
  const CapturedLog log;
  Edit edit = edit_of(two_cameras({50, 1}), {{0, {25, 50}}});
  set_timecode(edit, 0, "10:00:00:40");
  EXPECT_THAT(to_edl(edit)[0], HasSubstr("10:00:01:20 10:00:02:20"));
  EXPECT_THAT(log.text(), HasSubstr("wide1.mov: runs at 50 fps, but an EDL has one rate, here 25"));
}

TEST(Edl, CountsOnPastMidnightAndSaysSo) {
  const CapturedLog log;
  Edit edit = edit_of(two_cameras(k25), {{0, {0, 100}}});
  set_timecode(edit, 0, "23:59:58:00");
  EXPECT_THAT(to_edl(edit)[0], HasSubstr("23:59:58:00 24:00:02:00"));
  EXPECT_THAT(log.text(), HasSubstr("passes midnight"));
}

TEST(Edl, SplitsIntoPartsOfAtMost999EventsEachWithItsSound) {
  std::vector<testing::CameraFrames> shots(1200);
  for (int i = 0; i < 1200; ++i) shots[i] = {i % 2, {i * 50, (i + 1) * 50}};
  Edit edit = edit_of(two_cameras(k25), shots);
  edit.shoot.sound = {testing::sound_clip("/voice.wav", {0s, 1h})};
  const std::vector<std::string> parts = to_edl(edit);
  ASSERT_THAT(parts, ElementsAre(StartsWith("TITLE: Test (part 1 of 2)\n"), StartsWith("TITLE: Test (part 2 of 2)\n")));
  const std::vector<std::string> first = event_lines(parts[0]), second = event_lines(parts[1]);
  ASSERT_EQ(first.size(), 999);
  ASSERT_EQ(second.size(), 203);
  EXPECT_EQ(first[1], "002  VOICE    AA    C        00:00:00:00 00:33:16:00 00:00:00:00 00:33:16:00");
  EXPECT_EQ(second[0], "001  WIDE1    V     C        00:33:16:00 00:33:18:00 00:33:16:00 00:33:18:00");
  EXPECT_EQ(second[1], "002  VOICE    AA    C        00:33:16:00 00:40:00:00 00:33:16:00 00:40:00:00");
  const std::vector<std::string> wide = to_edl(edit, {.wide_edl = true});
  ASSERT_EQ(wide.size(), 1);
  EXPECT_THAT(event_lines(wide[0]).back(), StartsWith("001201  HEAD1"));
}

TEST(Edl, CountsFramesAndNotSeconds) {
  const auto cut_at = [](int64_t frame, FrameRate rate) {
    const Shoot shoot{
        {camera_rolling("a", View::kExo, {{0s, 2h}}, rate), camera_rolling("b", View::kEgo, {{0s, 2h}}, rate)}};
    return event_lines(to_edl(edit_of(shoot, {{0, {0, frame}}, {1, {frame, frame + 1}}}, rate))[0])[0];
  };
  EXPECT_THAT(cut_at(86'400, {24000, 1001}), ::testing::EndsWith(" 01:00:00:00"));
  EXPECT_THAT(cut_at(27'029, k2997), ::testing::EndsWith(" 00:15:00:29"));
}

TEST(Edl, GivesEveryFileALegalReelOfItsOwn) {
  const CapturedLog log;
  const Edit edit = edit_of_files({"/10_sec.mov", "/kitchen_wide.mov", "/kitchen_whisk.mov", "/A/C0001.MP4",
                                   "/B/C0001.MP4", "/寿司.mov", "/bl.mov"});
  std::vector<std::string> reels;
  for (const std::string& line : event_lines(to_edl(edit)[0])) reels.emplace_back(trim(line.substr(5, 9)));
  EXPECT_THAT(reels, ElementsAre("10SEC", "KITCHENW", "KITCHEN2", "C0001", "C00012", "REEL", "BL2"));
  EXPECT_THAT(log.text(), HasSubstr("/A/C0001.MP4 and /B/C0001.MP4 have the same name"));
}

TEST(Edl, UsersTextCannotBreakALine) {
  Edit edit = edit_of_files({"/a\n002  BL V C\r\u2028.mov"});
  edit.title = "Two\nlines" + std::string(60, '.') + "寿司";
  const std::string list = to_edl(edit)[0];
  EXPECT_THAT(list, StartsWith("TITLE: Two lines" + std::string(60, '.') + "\n"));
  EXPECT_THAT(list, HasSubstr("* FROM CLIP NAME: a 002  BL V C  .mov\n"));
  EXPECT_EQ(std::ranges::count(list, '\n'), 6);
}

}  // namespace
}  // namespace sav
