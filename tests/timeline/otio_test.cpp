#include "timeline/exporters/otio.h"

#include <gtest/gtest.h>
#include <nlohmann/json.hpp>

#include "support/shoots.h"

namespace sav {
namespace {

using namespace std::chrono_literals;
using Json = nlohmann::json;
using testing::edit_of;
using testing::video_clip;

constexpr FrameRate k23976{24000, 1001};

/// Start, duration and rate.
std::tuple<double, double, double> numbers(const Json& range) {
  EXPECT_EQ(range["start_time"]["rate"], range["duration"]["rate"]);
  return {range["start_time"]["value"], range["duration"]["value"], range["duration"]["rate"]};
}

Json tracks(const Edit& edit) { return Json::parse(to_otio(edit))["tracks"]["children"]; }

Shoot shoot_of(const Clip& clip) { return {{{"head", View::kEgo, {clip}}}}; }

TEST(Otio, RangesIncludeTheEmbeddedTimecodeAtFullPrecision) {
  Clip clip = video_clip("/shoot/tc.mov", {0s, 10010ms}, k23976);
  clip.media.video->timecode = StartTimecode{1'223'568};
  Edit edit = edit_of(shoot_of(clip), {{0, {24, 100}}}, k23976);
  edit.start_frame = 86'400;
  const Json item = tracks(edit)[0]["children"][0];
  EXPECT_EQ(item["name"], "tc.mov");
  EXPECT_EQ(numbers(item["source_range"]), std::tuple(1'223'592, 76, 24000.0 / 1001));
  EXPECT_EQ(numbers(item["media_reference"]["available_range"]), std::tuple(1'223'568, 240, 24000.0 / 1001));
  EXPECT_EQ(Json::parse(to_otio(edit))["global_start_time"]["value"], 86'400);
}

TEST(Otio, ASourceAtAnotherRateKeepsItsOwnAndIsCutAtTheEdits) {
  Clip clip = video_clip("/p25.mp4", {0s, 10s}, {25, 1});
  clip.media.video->timecode = StartTimecode{250};
  const Json item = tracks(edit_of(shoot_of(clip), {{0, {60, 300}}}, {30, 1}))[0]["children"][0];
  EXPECT_EQ(numbers(item["source_range"]), std::tuple(360, 240, 30));
  EXPECT_EQ(numbers(item["media_reference"]["available_range"]), std::tuple(250, 250, 25));
}

TEST(Otio, AClipSaysWhyItWasChosen) {
  Edit edit = edit_of(shoot_of(video_clip("/a.mov", {0s, 1s})), {{0, {0, 25}}});
  edit.shots[0].confidence = 0.75;
  edit.shots[0].reason = "says \"fold\"\n";
  EXPECT_EQ(tracks(edit)[0]["children"][0]["metadata"]["sav"],
            Json({{"camera", "head"}, {"view", "ego"}, {"confidence", 0.75}, {"reason", "says \"fold\"\n"}}));
}

TEST(Otio, SoundThatStartsLateFollowsAGap) {
  Edit edit = edit_of(shoot_of(video_clip("/a.mov", {0s, 4s})), {{0, {0, 50}}, {0, {50, 100}}});
  EXPECT_EQ(tracks(edit).size(), 1);
  edit.shoot.sound = {testing::sound_clip("/voice.wav", {1s, 9s})};
  const Json track = tracks(edit)[1];
  EXPECT_EQ(track["kind"], "Audio");
  ASSERT_EQ(track["children"].size(), 2);
  EXPECT_EQ(track["children"][0]["OTIO_SCHEMA"], "Gap.1");
  EXPECT_EQ(numbers(track["children"][0]["source_range"]), std::tuple(0, 25, 25));
  EXPECT_EQ(numbers(track["children"][1]["source_range"]), std::tuple(0, 75, 25));
}

TEST(Otio, AUrlHoldsTheExactBytesOfAnyPath) {
  const Clip clip = video_clip("/Café & 寿/take #1 it's 100%\xFF.mov", {0s, 1s});
  EXPECT_EQ(tracks(edit_of(shoot_of(clip), {{0, {0, 25}}}))[0]["children"][0]["media_reference"]["target_url"],
            "file:///Caf%C3%A9%20%26%20%E5%AF%BF/take%20%231%20it%27s%20100%25%FF.mov");
}

}  // namespace
}  // namespace sav
