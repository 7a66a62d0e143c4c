#include "timeline/events.h"

#include <random>

#include <fmt/ranges.h>
#include <gtest/gtest.h>

#include "support/matchers.h"
#include "support/shoots.h"
#include "timeline/sound_lanes.h"

namespace sav {
namespace {

using namespace std::chrono_literals;
using testing::camera_rolling;
using testing::edit_of;
using ::testing::ElementsAre;
using testing::fails_with;
using testing::sound_clip;

constexpr FrameRate k25{25, 1}, k2997{30000, 1001};

/// "a1+50 at 0-100": the file, its in-point and the place in the finished video.
std::vector<std::string> described(const std::vector<Event>& events) {
  std::vector<std::string> lines;
  lines.reserve(events.size());
  for (const Event& event : events) {
    lines.push_back(fmt::format("{}+{} at {}-{}", event.clip->media.path.stem().string(), event.source_begin,
                                event.finished.begin, event.finished.end));
  }
  return lines;
}

Shoot one_camera(const std::vector<TimeSpan>& spans, FrameRate rate = k25) {
  return {{camera_rolling("a", View::kExo, spans, rate)}};
}

TEST(RollingFrames, JoinsChaptersAndKeepsGaps) {
  EXPECT_THAT(rolling_frames(one_camera({{1s, 4s}, {4s, 6s}, {8s, 9s}}).cameras[0], k25),
              ElementsAre(FrameSpan{25, 150}, FrameSpan{200, 225}));
}

TEST(RollingFrames, CountsOnlyWholeFrames) {
  EXPECT_THAT(rolling_frames(one_camera({{0s, 1030ms}}).cameras[0], k25), ElementsAre(FrameSpan{0, 25}));
  EXPECT_THAT(rolling_frames(one_camera({{0s, 30ms}}).cameras[0], k25), ElementsAre());
  // Matroska states 301 frames, 10.04337 s, as 10.043 s.
  EXPECT_THAT(rolling_frames(one_camera({{0s, 10043ms}}).cameras[0], k2997), ElementsAre(FrameSpan{0, 301}));
}

TEST(PictureEvents, SplitAShotWhereTheFileChanges) {
  const Edit edit = edit_of(one_camera({{1s, 4s}, {4s, 8s}}), {{0, {50, 150}}, {0, {175, 200}}});
  const std::vector<Event> events = picture_events(edit);
  EXPECT_THAT(described(events), ElementsAre("a1+25 at 0-50", "a2+0 at 50-100", "a2+75 at 100-125"));
  EXPECT_EQ(events[1].shot, 0);
  EXPECT_EQ(events[2].shot, 1);
}

TEST(PictureEvents, CountInPointsAtTheEditsRate) {
  const Edit edit = edit_of(one_camera({{0s, 10s}}, k25), {{0, {60, 300}}}, {30, 1});
  EXPECT_THAT(described(picture_events(edit)), ElementsAre("a1+60 at 0-240"));
}

TEST(PictureEvents, AnOffsetOfHalfAFrameGivesOneEvent) {
  const Edit edit = edit_of(one_camera({{20ms, 600020ms}}), {{0, {1, 15001}}});
  EXPECT_THAT(described(picture_events(edit)), ElementsAre("a1+0 at 0-15000"));
}

TEST(PictureEvents, RepeatALastFrameRatherThanLeaveAHoleBetweenChapters) {
  const Edit edit = edit_of(one_camera({{0s, 1020ms}, {1020ms, 2020ms}}, {50, 1}), {{0, {0, 51}}});
  EXPECT_THAT(described(picture_events(edit)), ElementsAre("a1+0 at 0-25", "a1+24 at 25-26", "a2+0 at 26-51"));
}

TEST(PictureEvents, SplitWhereDriftPassesHalfAFrame) {
  Edit edit = edit_of(one_camera({{0s, 600s}}), {{0, {0, 15000}}});
  edit.shoot.cameras[0].clips[0].clock_rate = 48007.0 / 48000;  // A frame every 6,858.
  EXPECT_THAT(described(picture_events(edit)),
              ElementsAre("a1+0 at 0-3430", "a1+3429 at 3430-10288", "a1+10286 at 10288-15000"));
}

TEST(PictureEvents, TileInSyncAndWithinTheMediaAtAnyOffsetAndDrift) {
  for (int seed = 0; seed < 200; ++seed) {
    std::mt19937 random(seed);
    const FrameRate rate = seed % 2 == 0 ? k25 : k2997;
    Shoot shoot = one_camera({});
    Time offset = Time(random() % 2'000'000) - 1s;
    for (int chapter = 0; chapter < 3; ++chapter) {
      Clip clip = testing::video_clip("/a.mov", {offset, offset + 1s + Time(random() % 9'000'000)});
      clip.clock_rate = 0.995 + (random() % 1000) * 1e-5;
      offset = clip.span().end;
      shoot.cameras[0].clips.push_back(clip);
    }
    const std::vector<FrameSpan> rolling = rolling_frames(shoot.cameras[0], rate);
    ASSERT_EQ(rolling.size(), 1) << seed;
    const Edit edit = edit_of(shoot, {{0, rolling[0]}}, rate);

    int64_t position = 0;
    for (const Event& event : picture_events(edit)) {
      ASSERT_EQ(event.finished.begin, position) << seed;
      ASSERT_GE(event.source_begin, 0) << seed;
      const int64_t source_end = event.source_begin + event.finished.length();
      ASSERT_LE(rate.time_of(source_end), event.clip->media.duration + 1ms) << seed;
      const bool repeats = event.finished.length() == 1 && source_end == whole_frames(event.clip->media, rate);
      for (int64_t source = event.source_begin; source < source_end; ++source, ++position) {
        const double ideal = to_seconds(event.clip->to_file(rate.time_of(rolling[0].begin + position))) * rate.fps();
        ASSERT_NEAR(source, ideal, repeats ? 1.51 : 0.51) << seed;
      }
    }
    ASSERT_EQ(position, edit.frame_count()) << seed;
  }
}

TEST(SoundEvents, RunUnbrokenUnderCutsAndDrift) {
  Edit edit = edit_of(one_camera({{0s, 600s}}), {{0, {0, 100}}, {0, {100, 14000}}});
  edit.shoot.sound = {sound_clip("/voice.wav", {-2s, 600s})};
  edit.shoot.sound[0].clock_rate = 1.0002;
  EXPECT_THAT(described(sound_events(edit, heard_lanes(edit).at(0))), ElementsAre("voice+50 at 0-14000"));
}

TEST(SoundEvents, FollowTimeLeftOutAndTheRecordersGaps) {
  Edit edit = edit_of(one_camera({{0s, 20s}}), {{0, {0, 50}}, {0, {100, 200}}, {0, {200, 500}}});
  edit.shoot.sound = {sound_clip("/one.wav", {1s, 6s}), sound_clip("/two.wav", {10s, 12s})};
  const std::vector<Event> events = sound_events(edit, heard_lanes(edit).at(0));
  EXPECT_THAT(described(events), ElementsAre("one+0 at 25-50", "one+75 at 50-100", "two+0 at 200-250"));
  EXPECT_EQ(events[2].camera, -1);
  EXPECT_EQ(events[2].shot, 2);
}

TEST(PictureEvents, ShowOnlyThePartsOfAFileAndHoldAFrameBeyondIt) {
  Shoot shoot = one_camera({{0s, 4s}, {0s, 4s}});
  shoot.cameras[0].clips[0].part = {-80ms, 1s};
  shoot.cameras[0].clips[1].part = {2s, 4080ms};
  EXPECT_THAT(rolling_frames(shoot.cameras[0], k25), ElementsAre(FrameSpan{-2, 25}, FrameSpan{50, 102}));
  EXPECT_THAT(
      described(picture_events(edit_of(shoot, {{0, {-2, 25}}, {0, {50, 102}}}))),
      ElementsAre("a1+0 at 0-1", "a1+0 at 1-2", "a1+0 at 2-27", "a2+50 at 27-77", "a2+99 at 77-78", "a2+99 at 78-79"));
}

TEST(SoundLanes, HoldWhatIsHeardAtOnceAndThenTheRestMuted) {
  Edit edit = edit_of(one_camera({{0s, 20s}}), {{0, {0, 500}}});
  Clip& camera = edit.shoot.cameras[0].clips[0];
  camera.media.audio = AudioInfo{48000, 2};
  Clip left = sound_clip("/lavs.wav", {0s, 10s}), right = left, fill = camera;
  edit.shoot.recorders = {{"lavs", {left}}};
  left.track.channel = 0;
  right.track.channel = 1;
  fill.part = {10s, 20s};
  edit.shoot.sound = {left, right, fill};
  const std::vector<SoundLane> lanes = sound_lanes(edit);
  ASSERT_EQ(lanes.size(), 3);  // Both of the recorder's channels are heard, so it needs no muted lane.
  EXPECT_THAT(described(sound_events(edit, lanes[0])), ElementsAre("lavs+0 at 0-250", "a1+250 at 250-500"));
  EXPECT_EQ(sound_events(edit, lanes[1]).at(0).track.channel, 1);
  EXPECT_TRUE(lanes[2].muted);
  EXPECT_THAT(described(sound_events(edit, lanes[2])), ElementsAre("a1+0 at 0-500"));
}

TEST(ValidateEdit, NamesWhatIsBroken) {
  const auto broken = [](void (*damage)(Edit&)) {
    Edit edit = edit_of(one_camera({{0s, 4s}, {6s, 8s}}), {{0, {0, 50}}, {0, {50, 100}}});
    damage(edit);
    return [edit] { validate(edit); };
  };
  EXPECT_NO_THROW(broken([](Edit&) {})());
  EXPECT_THAT(broken([](Edit& e) { e.shots.clear(); }), fails_with("no shots"));
  EXPECT_THAT(broken([](Edit& e) { e.shots[1].camera = 1; }), fails_with("shot 2 shows camera 1"));
  EXPECT_THAT(broken([](Edit& e) { ++e.shots[1].finished.begin; }), fails_with("shot 2", "must fill 50 to 100"));
  EXPECT_THAT(broken([](Edit& e) { e.shots[1].shoot.end = 160; }), fails_with("shot 2", "0 to 100, 150 to 200"));
  EXPECT_THAT(broken([](Edit& e) { e.shots[0].confidence = 2; }), fails_with("confidence 2"));
  EXPECT_THAT(broken([](Edit& e) { e.drop_frame = true; }), fails_with("drop-frame", "not 25"));
  EXPECT_THAT(broken([](Edit& e) { e.rate.den = 0; }), fails_with("frame rate 25/0"));
  EXPECT_THAT(broken([](Edit& e) { e.start_frame = -1; }), fails_with("starts at frame -1"));
  EXPECT_THAT(broken([](Edit& e) { e.shoot.cameras[0].clips[1].offset = 3s; }), fails_with("a2.mov", "overlap"));
  EXPECT_THAT(broken([](Edit& e) { e.shoot.cameras[0].clips[0].clock_rate = 0; }), fails_with("clock rate 0"));
  EXPECT_THAT(broken([](Edit& e) { e.shoot.sound = e.shoot.cameras[0].clips; }), fails_with("a1.mov has no audio"));
  EXPECT_THAT(broken([](Edit& e) { e.shoot.cameras.push_back({"a"}); }), fails_with("two cameras are called \"a\""));
}

}  // namespace
}  // namespace sav
