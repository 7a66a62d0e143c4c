#include "narration/placement.h"

#include "print.h"
#include "support/matchers.h"
#include "support/scratch.h"

namespace sav {
namespace {

using namespace std::chrono_literals;
using testing::fails_with;

constexpr FrameRate kNtsc{30000, 1001};

/// One camera, which starts 2 s into the shoot.
NarratedFootage footage_of(Time length, FrameRate rate = {25, 1}, std::optional<StartTimecode> timecode = {}) {
  const MediaInfo media{.path = "wide.mp4", .duration = length, .video = VideoInfo{.rate = rate, .timecode = timecode}};
  return {.clock = {media, 2s}, .span = {2s, 2s + length}, .rate = rate};
}

NarratedFootage with_speech(NarratedFootage footage, const std::vector<TimeSpan>& speech) {
  footage.speech = [speech] { return speech; };
  return footage;
}

Narration place(std::string_view text, const NarratedFootage& footage, const char* name = "a.txt") {
  return read_narration(testing::Scratch().write(name, text), footage);
}

/// In seconds after the camera's first frame.
double start_of(std::string_view text, const NarratedFootage& footage, const char* name = "a.txt") {
  return to_seconds(place(text, footage, name).at(0).span.begin - 2s);
}

std::string cue_at(std::string_view minute) { return fmt::format("1\n{0}:01,000 --> {0}:04,000\nFold it.\n", minute); }

TEST(Placement, CountsFromZeroOrFromTheHourAtWhichATimelineStarts) {
  for (const char* minute : {"00:00", "01:00", "10:00"}) {
    EXPECT_EQ(start_of(cue_at(minute), footage_of(24s)), 1) << minute;
    EXPECT_EQ(start_of(cue_at(minute), footage_of(24s, kNtsc)), 1) << minute;
  }
}

TEST(Placement, CountsFramesAtTheRateOfTheShoot) {
  const char* const premiere =
      "\"Speaker Name\",\"Start Time\",\"End Time\",\"Text\"\n\n"
      "\"Speaker 1\",\"00:00:01:12\",\"00:00:04:00\",\"Fold it.\"\n";
  EXPECT_NEAR(start_of(premiere, footage_of(24s), "a.csv"), 1.48, 1e-6);
  EXPECT_NEAR(start_of(premiere, footage_of(24s, {50, 1}), "a.csv"), 1.24, 1e-6);
  EXPECT_NEAR(start_of("01:10:00:00 Fold it.", footage_of(20min, kNtsc)), 600.6, 1e-3);
  EXPECT_NEAR(start_of("01;10;00;00 Fold it.", footage_of(20min, kNtsc)), 600, 5e-3);
  EXPECT_NEAR(start_of("00;01;00;02 Fold it.", footage_of(20min, kNtsc)), 60.06, 1e-3);
  EXPECT_THAT([] { place("00:00:01:29 Fold it.", footage_of(24s)); }, fails_with("line 1", "25 fps"));
}

TEST(Placement, CountsFromTheTimecodeOfAFileOrOfTheUser) {
  const StartTimecode label{(14 * 3600 + 23 * 60) * 30};  // 14:23:00:00
  EXPECT_NEAR(start_of("14:23:10:00 Fold it.", footage_of(40min, kNtsc, label)), 10.01, 1e-3);
  EXPECT_NEAR(start_of(cue_at("14:23"), footage_of(24s, kNtsc, label)), 1, 1e-3);
  NarratedFootage footage = footage_of(40min, {30, 1});
  footage.timeline_start = label;
  EXPECT_EQ(start_of("[Ann Lee] 14:23:05\nFold it.", footage), 5);
  EXPECT_EQ(start_of(cue_at("00:00"), footage), 1);
}

TEST(Placement, DoesNotShiftSubtitlesByATimecodeThatHappensToBeSmall) {
  EXPECT_EQ(start_of(cue_at("00:01"), footage_of(5min, {25, 1}, StartTimecode{250})), 61);
}

TEST(Placement, RefusesTimesOutsideTheFootage) {
  EXPECT_THAT([] { place(cue_at("00:30"), footage_of(24s)); }, fails_with("a.txt", "30:01.0", "lasts 0:24.0"));
  EXPECT_THAT([] { place("[Ann Lee] 14:03:22\nFold it.", footage_of(40min)); }, fails_with("times of day"));
}

TEST(Placement, LetsTheSpeechDecideBetweenTwoStartsOrElseRefuses) {
  const NarratedFootage footage = footage_of(2h);
  EXPECT_EQ(start_of(cue_at("01:00"), with_speech(footage, {{3s, 6s}})), 1);
  EXPECT_EQ(start_of(cue_at("01:00"), with_speech(footage, {{1h + 3s, 1h + 6s}})), 3601);
  EXPECT_THAT([&] { place(cue_at("01:00"), footage); }, fails_with("0:00.0", "1:00:00.0", "`start_timecode`"));
}

TEST(Placement, FollowsAnotherFileOnlyIfTheSpeechSaysSo) {
  NarratedFootage footage = footage_of(24s);
  footage.clips.push_back({{.path = "head.mp4", .duration = 17s}, 9s});
  EXPECT_EQ(start_of(cue_at("00:00"), with_speech(footage, {{9800ms, 13200ms}})), 8);
  EXPECT_EQ(start_of(cue_at("00:00"), with_speech(footage, {{8s, 20s}})), 1);
  EXPECT_EQ(start_of(cue_at("00:00"), footage), 1);
  footage.clock_is_certain = true;
  EXPECT_EQ(start_of(cue_at("00:00"), with_speech(footage, {{9800ms, 13200ms}})), 1);
}

TEST(Placement, ReadsBackSpeechFromBeforeItsUsualFileBegins) {
  NarratedFootage footage = footage_of(24s);
  footage.clips = {{{.path = "/a/C1.mp4"}, 1s}, {{.path = "/b/C1.mp4"}, 0s}};
  footage.span.begin = 0s;
  const Narration narration = {{{500ms, 1500ms}, "If a<b, fold it."}, {{5s, 6s}, "Press."}};
  const std::string srt = to_placed_srt(narration, footage.clock, footage.clips);
  EXPECT_EQ(place(srt, footage, "a.srt"), narration);
  EXPECT_THAT([&] { place(srt, footage_of(24s), "a.srt"); }, fails_with("b/C1.mp4", "not in this shoot"));
}

TEST(Placement, CountsFromWhereAPlayerStartsTheFile) {
  NarratedFootage footage = footage_of(24s);
  footage.clock.media.sound_span = TimeSpan{-1800ms, 24s};
  const Narration narration = place("0:06 - 0:08 Click this.", footage);
  EXPECT_EQ(narration.at(0).span.begin, 2s + 4200ms);
  EXPECT_EQ(to_placed_srt(narration, footage.clock, {}), "1\n00:00:06,000 --> 00:00:08,000\nClick this.\n\n");
  footage.clock.media.sound_span = TimeSpan{1s, 24s};
  EXPECT_EQ(start_of("0:06 Click this.", footage), 6);
}

TEST(Placement, DropsRepeatsOnlyWhereNoVoiceIsUnderThem) {
  std::string repeats;
  for (int i = 1; i <= 8; ++i)
    repeats += fmt::format("{0}:00 - {0}:02 {1}\n", i, i % 2 == 0 ? "Thank you." : "thank you");
  const std::string text = "0:01 - 0:03 Fold it.\n" + repeats;
  const NarratedFootage footage = footage_of(10min);
  EXPECT_EQ(place(text, with_speech(footage, {{0s, 10min}})).size(), 9);
  EXPECT_EQ(place(text, with_speech(footage, {{0s, 150s}})).size(), 3);
  EXPECT_EQ(place(repeats, with_speech(footage, {})).size(), 0);
  EXPECT_EQ(place(text, with_speech(footage, {})).size(), 9) << "a script for a voice-over";
  EXPECT_EQ(place(repeats, footage).size(), 8) << "no sound to go by";
}

}  // namespace
}  // namespace sav
