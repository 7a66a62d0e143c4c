// What the editing programs are known to be particular about. tests/python/test_exports.py checks whole timelines.

#include <pugixml.hpp>

#include "support/matchers.h"
#include "support/shoots.h"
#include "timeline/editors.h"
#include "timeline/exporters/fcpxml.h"
#include "timeline/exporters/mlt.h"
#include "timeline/exporters/xmeml.h"
#include "timeline/formats.h"
#include "timeline/shot_clock.h"

namespace sav::testing {
namespace {

using namespace std::chrono_literals;
using ::testing::Each;
using ::testing::ElementsAre;
using ::testing::IsEmpty;

constexpr FrameRate k23976{24000, 1001};

/// The text of each attribute or element that `xpath` finds.
std::vector<std::string> find(const std::string& xml, const char* xpath) {
  pugi::xml_document document;
  EXPECT_TRUE(document.load_string(xml.c_str()));
  std::vector<std::string> values;
  for (const pugi::xpath_node& found : document.select_nodes(xpath)) {
    values.emplace_back(found.attribute() ? found.attribute().value() : found.node().text().get());
  }
  return values;
}

Edit edit_of_clip(const Clip& clip, FrameSpan frames, FrameRate rate) {
  return edit_of({{{"wide", View::kExo, {clip}}}}, {{0, frames}}, rate);
}

Edit with_timecode(TimecodeSource source) {
  Clip clip = video_clip("/tc.mov", {0s, 10010ms}, k23976);
  clip.media.video->timecode = StartTimecode{1'223'568, false, source};
  return edit_of_clip(clip, {24, 48}, k23976);
}

Edit with_sound(int channels) {
  Edit edit = edit_of_clip(video_clip("/a.mov", {0s, 10s}), {0, 250}, {25, 1});
  edit.shoot.sound = {sound_clip("/poly.wav", {0s, 10s}, channels)};
  return edit;
}

TEST(Fcpxml, AnAssetStartsAtItsTimecodeAndTheTimelineAtZero) {
  const std::string xml = to_fcpxml(with_timecode(TimecodeSource::kTrack));
  EXPECT_THAT(find(xml, "//asset/@start"), ElementsAre("1224791568/24000s"));
  EXPECT_THAT(find(xml, "//asset/@duration"), ElementsAre("240240/24000s"));
  EXPECT_THAT(find(xml, "//spine/mc-clip/@offset"), ElementsAre("0s"));
}

TEST(Fcpxml, TimecodeCountsOnlyForAProgramThatSeesIt) {
  for (const TimecodeSource source : {TimecodeSource::kSonyData, TimecodeSource::kTag}) {
    const auto start = [&](Editor editor) {
      return find(to_fcpxml(with_timecode(source), {editor}), "//asset/@start");
    };
    EXPECT_THAT(start(Editor::kFinalCut), ElementsAre("0s"));
    EXPECT_THAT(start(Editor::kResolve), ElementsAre("1224791568/24000s"));
  }
}

TEST(Fcpxml, ARecorderIsItsOwnAngleFromItsTimeReferenceWithOneChannelOn) {
  Edit edit = with_sound(4);
  edit.shoot.sound[0].media.audio->start_sample = 1'728'000'000;
  edit.shoot.sound_channel = 2;
  const std::string xml = to_fcpxml(edit);
  EXPECT_THAT(find(xml, "//asset[@name='poly.wav']/@start"), ElementsAre("36000s"));
  EXPECT_THAT(find(xml, "//mc-angle[@name='Sound']//audio-channel-source[@active=1]/@srcCh"), ElementsAre("3"));
}

TEST(XmlExports, MonoSoundIsOneChannelOnOneTrackOfAStereoSequence) {
  EXPECT_THAT(find(to_fcpxml(with_sound(1)), "//asset/@audioChannels | //@audioLayout"), ElementsAre("1", "stereo"));
  EXPECT_THAT(find(to_xmeml(with_sound(1)), "//channelcount"), ElementsAre("1"));
  EXPECT_THAT(find(to_xmeml(with_sound(1)), "//track/@premiereTrackType"), ElementsAre("Mono"));
}

TEST(Xmeml, StereoIsTwoTracksWhoseLinksResolve) {
  const std::string xml = to_xmeml(with_sound(2));
  EXPECT_THAT(find(xml, "//track/@premiereTrackType"), ElementsAre("Stereo", "Stereo"));
  EXPECT_THAT(find(xml, "//linkclipref"), ::testing::SizeIs(4));
  EXPECT_THAT(find(xml, "//linkclipref[not(. = //clipitem/@id)]"), IsEmpty());
}

TEST(Xmeml, CountsASourceOnTheSequencesGridAndStatesTheFormat) {
  const std::string xml = to_xmeml(edit_of_clip(video_clip("/p25.mp4", {0s, 10s}), {60, 90}, {30, 1}));
  EXPECT_THAT(find(xml, "//clipitem/in"), ElementsAre("60"));
  EXPECT_THAT(find(xml, "//sequence/media/video/format//width"), ElementsAre("1920"));
}

TEST(Xmeml, OnlyPremiereIsToldToTurnAndFitAPicture) {
  Clip clip = video_clip("/phone.mov", {0s, 1s});
  clip.media.video = VideoInfo{.width = 1080, .height = 1920, .rate = {25, 1}, .rotation = 90};
  const Edit edit = edit_of_clip(clip, {0, 25}, {25, 1});
  EXPECT_THAT(find(to_xmeml(edit), "//parameter/value"), ElementsAre("56.25", "90"));
  EXPECT_THAT(find(to_xmeml(edit, {Editor::kResolve}), "//parameter"), IsEmpty());
}

TEST(Mlt, EndsAreInclusiveAndCountAtTheProfilesRate) {
  Edit edit = edit_of_clip(video_clip("/p25.mp4", {0s, 10s}), {0, 42}, {50, 1});
  for (const std::string& xml : {to_shotcut(edit, {.flat = true}), to_kdenlive(edit, {.flat = true})}) {
    EXPECT_THAT(find(xml, "//profile/@frame_rate_num"), ElementsAre("50"));
    EXPECT_THAT(find(xml, "//producer[*='/p25.mp4']/*[@name='length']"), ::testing::AllOf(Each("500"), Not(IsEmpty())));
    EXPECT_THAT(find(xml, "//playlist[@id='playlist0']/entry/@out"), ElementsAre("41"));
  }
}

TEST(Mlt, ARetimedClipLateInAFileAllowsForMltsRoundingOfTheSpeed) {
  Edit edit = edit_of_clip(video_clip("/a.mov", {0s, 2h}), {160'000, 160'320}, {25, 1});
  edit.shots[0].speed = 16;
  lay_out(edit.shots);
  // MLT plays it at 25000 / 1562, which is 16.005.
  EXPECT_THAT(find(to_shotcut(edit, {.flat = true}), "//playlist[@id='playlist0']/entry/@in"), ElementsAre("9997"));
}

TEST(Fcpxml, WithACropTheMulticamHoldsEveryPixelAndTheOtherAnglesStayFitted) {
  Edit edit =
      edit_of({{camera_rolling("wide", View::kExo, {{0s, 1s}}), camera_rolling("head", View::kEgo, {{0s, 1s}})}},
              {{0, {0, 25}}});
  edit.shoot.cameras[0].clips[0].media.video = VideoInfo{3840, 2160, {25, 1}};
  const char* const width = "//format[@id=//multicam/@format]/@width";
  EXPECT_THAT(find(to_fcpxml(edit), width), ElementsAre("1920"));
  edit.shots[0].crop = Crop{0, 0, 0.5, 0.5};
  edit.shoot.cameras[1].rotation = 90;
  const std::string xml = to_fcpxml(edit);
  EXPECT_THAT(find(xml, width), ElementsAre("3840"));
  EXPECT_THAT(find(xml, "//mc-source[@srcEnable='video']/*/@*"), ElementsAre("88.888889 -50", "2 2", "0"));
  EXPECT_THAT(find(xml, "//mc-source[@srcEnable='none']/*/@*"), ElementsAre("0 0", "0.5625 0.5625", "-90"));
}

TEST(Xmeml, FastSoundIsRetimedAndTurnedDown) {
  Edit edit = with_sound(1);
  edit.shots[0] = {.shoot = {50, 150}, .speed = 5};
  lay_out(edit.shots);
  const std::string xml = to_xmeml(edit);
  EXPECT_THAT(find(xml, "//audio//keyframe/when"), ElementsAre("0", "10", "30", "50"));
  EXPECT_THAT(find(xml, "//audio//keyframe/value"), ElementsAre("0", "50", "150", "250"));
  EXPECT_THAT(find(xml, "//parameter[parameterid='level']/value"), ElementsAre("0.177828"));
}

TEST(TimelineFormats, EachWritesItsOwnPathAndEachEditorHasOne) {
  const Edit edit =
      edit_of({{camera_rolling("wide", View::kExo, {{Time{}, std::chrono::seconds(10)}}, {25, 1})}}, {{0, {0, 50}}});
  for (const TimelineFormat& format : timeline_formats()) {
    const std::string path = "cut" + std::string(format.extension);
    EXPECT_EQ(find_timeline_format(path), &format);
    const std::vector<TimelineFile> files = format.write(edit, {}, path);
    ASSERT_EQ(files.size(), 1U) << format.name;
    EXPECT_EQ(files[0].path, path);
    EXPECT_THAT(files[0].text, ::testing::HasSubstr("wide")) << format.name;
  }
  EXPECT_EQ(find_timeline_format("cut.mp4"), nullptr);
  for (const char* name : {"premiere", "resolve", "finalcut", "kdenlive", "shotcut"}) {
    const Editor editor = parse_editor(name);
    EXPECT_NO_THROW(require_readable_by(editor, "cut" + std::string(editor_info(editor).best_extension)));
  }
}

TEST(Editors, AFormatThatTheProgramCannotOpenIsRefused) {
  EXPECT_EQ(parse_editor("Final Cut"), Editor::kFinalCut);
  EXPECT_THAT([] { require_readable_by(Editor::kPremiere, "cut.fcpxml"); }, fails_with("Premiere", "cut.xml"));
  EXPECT_THAT([] { parse_editor("avid"); }, fails_with("avid", "premiere, resolve"));
}

}  // namespace
}  // namespace sav::testing
