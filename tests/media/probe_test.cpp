#include "media/probe/probe.h"

#include <fmt/format.h>

#include "media/render/render.h"
#include "media/studio.h"
#include "support/matchers.h"

namespace sav::testing {
namespace {

using namespace std::chrono_literals;
using Probe = Studio;

TEST_F(Probe, GivesTheExactRateAndLengthInEveryContainer) {
  make("source.mp4", pattern("30000/1001", 3.003) + sound("0|0", 3.5) + kH264);
  for (const std::string name : {"a.mov", "a.mkv", "a.ts", "a.flv", "a.nut"}) {
    const auto file = make(name, "-i source.mp4 -c copy");
    const ProbedFile probed = probe_file(file);
    EXPECT_EQ(probed.media.path, file);
    EXPECT_EQ(probed.media.duration, 3003ms) << name;
    EXPECT_EQ(probed.media.video, (VideoInfo{160, 90, {30000, 1001}})) << name;
    EXPECT_EQ(probed.media.audio, (AudioInfo{48000, 2})) << name;
    EXPECT_EQ(probed.damage, "") << name;
  }
  for (const std::string name : {"a.avi", "a.mpg", "a.mxf"}) {
    const MediaInfo media = probe(make(name, "-i source.mp4 -bf 2"));
    EXPECT_EQ(media.duration, 3003ms) << name;
    EXPECT_EQ(media.video, (VideoInfo{160, 90, {30000, 1001}, false, false, media.video->timecode})) << name;
  }
}

TEST_F(Probe, MeasuresFilesThatStateNoLength) {
  EXPECT_EQ(probe(make("live.mkv", pattern("25", 2) + "-live 1")).duration, 2s);
  EXPECT_EQ(probe(make("parts.mp4", pattern("25", 4) + "-g 10 -movflags frag_keyframe+empty_moov")).duration, 4s);
  EXPECT_EQ(probe(make("piped.wav", sound("0", 2) + "-f wav - >")).duration, 2s);
}

TEST_F(Probe, MeasuresALargeFileFromItsEnd) {
  const std::string large = "-f lavfi -i color=s=320x240:r=30000/1001:d=12.012 ";
  for (const auto& [name, options] :
       {std::pair("a.mkv", "-c:v rawvideo"), {"a.ts", "-c:v libx264 -preset veryfast -g 30 -muxrate 25M"}}) {
    const MediaInfo media = probe(make(name, large + options));
    ASSERT_GT(file_size(media.path), 32U << 20);
    EXPECT_EQ(media.duration, 12012ms) << name;
    EXPECT_EQ(media.video, (VideoInfo{320, 240, {30000, 1001}})) << name;
  }
}

TEST_F(Probe, CountsFromTheFirstFrameOfAStreamThatStartsLate) {
  for (const std::string name : {"a.mp4", "a.mkv", "a.ts"}) {
    EXPECT_EQ(probe(make(name, pattern("25", 2) + "-output_ts_offset 7")).duration, 2s) << name;
  }
  EXPECT_EQ(probe(make("a.mka", sound("0", 2) + "-c:a flac -output_ts_offset 7")).duration, 2s);
}

TEST_F(Probe, LeavesOutWhatAnEditListHides) {
  make("whole.mp4", pattern("25", 6) + kH264);
  const MediaInfo media = probe(make("trimmed.mp4", "-ss 1.4 -i whole.mp4 -c copy"));
  EXPECT_EQ(media.duration, 4600ms);
  EXPECT_FALSE(media.video->variable_rate);
}

TEST_F(Probe, GivesAVariableRateItsNominalRate) {
  for (const std::string name : {"a.mp4", "a.mkv"}) {
    const MediaInfo media =
        probe(make(name, barcode("30", 20) + "-vf \"select='lt(t,10)+not(mod(n,3))'\" -fps_mode vfr"));
    EXPECT_EQ(media.video, (VideoInfo{64, 32, {30, 1}, true})) << name;
    EXPECT_NEAR(to_seconds(media.duration), 19.97, 0.04) << name;
  }
}

TEST_F(Probe, GivesTheSizeAsDisplayed) {
  make("wide.mp4", pattern("25", 0.2) + "-vf setsar=3/2");
  EXPECT_EQ(probe(scratch / "wide.mp4").video,
            (VideoInfo{.width = 240, .height = 90, .rate = {25, 1}, .pixel_aspect = 1.5}));
  EXPECT_EQ(probe(make("turned.mp4", "-display_rotation 90 -i wide.mp4 -c copy")).video,
            (VideoInfo{.width = 90, .height = 240, .rate = {25, 1}, .rotation = 270, .pixel_aspect = 1.5}));
}

TEST_F(Probe, GivesTheClockwiseTurnThatMakesThePictureUpright) {
  make("stored.mp4", pattern("25", 0.08));
  for (const auto& [flag, clockwise, turn] :
       {std::tuple(-90, 90, "transpose=clock"), {180, 180, "hflip,vflip"}, {90, 270, "transpose=cclock"}}) {
    const auto file = make("turned.mp4", fmt::format("-display_rotation {} -i stored.mp4 -c copy", flag));
    EXPECT_EQ(probe(file).video->rotation, clockwise);
    EXPECT_TRUE(frames_of(file, {16, 16})[0].rgb == frames_of(scratch / "stored.mp4", {16, 16}, turn)[0].rgb) << turn;
  }
}

TEST_F(Probe, ReadsTheStartOfABroadcastWav) {
  for (const std::string coding : {"pcm_s16le", "pcm_s24le", "pcm_f32le -rf64 always"}) {
    const auto file =
        make("a.wav", sound("0|0|0.5|0", 0.1) + "-write_bext 1 -metadata time_reference=1728000000 -c:a " + coding);
    EXPECT_EQ(probe(file).audio, (AudioInfo{48000, 4, int64_t{36000} * 48000})) << coding;
  }
  EXPECT_EQ(probe(make("a.flac", "-i a.wav -ar 44100")).audio->start_sample, std::nullopt);
  const auto late = make("b.wav", sound("0", 0.1, 96000) + "-write_bext 1 -metadata time_reference=8000000000");
  EXPECT_EQ(probe(late).audio->start_sample, 8'000'000'000);
}

TEST_F(Probe, AStillIsAVideoOfOneFrame) {
  for (const std::string name : {"a.jpg", "a.png", "a.webp", "a.tiff"}) {
    const MediaInfo media = probe(make(name, pattern("25", 1) + "-frames:v 1"));
    EXPECT_EQ(media.duration, 40ms) << name;
    EXPECT_EQ(media.video, (VideoInfo{160, 90, {25, 1}})) << name;
    EXPECT_FALSE(media.audio) << name;
  }
}

TEST_F(Probe, MeasuresSoundFiles) {
  for (const std::string name : {"a.wav", "a.flac", "a.mp3", "a.m4a", "a.opus", "a.aiff"}) {
    const MediaInfo media = probe(make(name, sound(kBeeps, 3)));
    EXPECT_EQ(media.audio, (AudioInfo{48000, 1})) << name;
    EXPECT_NEAR(to_seconds(media.duration), 3, 0.007) << name;
  }
}

TEST_F(Probe, CoverArtIsNotVideo) {
  const MediaInfo media =
      probe(make("a.mp3", sound("0", 1) + pattern("1", 1) + "-map 0 -map 1 -c:v mjpeg -disposition:v attached_pic"));
  EXPECT_FALSE(media.video);
  EXPECT_EQ(media.duration, 1s);
}

TEST_F(Probe, PassesOverSoundThatHasNoDecoder) {
  std::string bytes = bytes_of(make("two.mov", pattern("25", 1) + sound("0|0", 1) + sound("0", 1, 44100) +
                                                   "-map 0 -map 1 -map 2 -c:a:0 pcm_s16le -c:a:1 aac"));
  bytes.replace(bytes.rfind("sowt"), 4, "zzzz");
  EXPECT_EQ(probe(scratch.write("odd.mov", bytes)).audio, (AudioInfo{44100, 1}));
}

TEST_F(Probe, ReadsATimecodeTrack) {
  const auto timecode_of = [&](const char* rate, const std::string& text) {
    return probe(make("a.mov", barcode(rate, 1) + "-timecode '" + text + "'")).video->timecode;
  };
  EXPECT_EQ(timecode_of("24000/1001", "14:09:42:00"), (StartTimecode{1'223'568, false, TimecodeSource::kTrack}));
  EXPECT_EQ(timecode_of("30000/1001", "01:00:00;00"), (StartTimecode{107'892, true, TimecodeSource::kTrack}));
  EXPECT_EQ(timecode_of("60000/1001", "01:00:00;00"), (StartTimecode{215'784, true, TimecodeSource::kTrack}));
}

TEST_F(Probe, ReadsATimecodeTrackWhoseFlagsHideItsTag) {
  std::string bytes = bytes_of(make("a.mov", barcode("24", 1) + "-timecode 19:36:00:00"));
  bytes[bytes.find("tmcd", bytes.rfind("stsd")) + 19] |= 1;
  EXPECT_EQ(probe(scratch.write("flagged.mov", bytes)).video->timecode,
            (StartTimecode{1'693'440, false, TimecodeSource::kTrack}));
}

TEST_F(Probe, ReadsATimecodeTrackThatRoundsItsRateDown) {
  for (const auto& [rate, frame] : {std::pair("30000/1001", 1'080'120), {"24000/1001", 864'096}}) {
    std::string bytes = bytes_of(make("a.mov", barcode(rate, 1) + "-timecode 10:00:04:00"));
    --bytes[bytes.find("tmcd", bytes.rfind("stsd")) + 28];
    EXPECT_EQ(probe(scratch.write("gopro.mov", bytes)).video->timecode->frame, frame) << rate;
  }
}

TEST_F(Probe, KeepsDropFrameLabelsOnAWholeRate) {
  for (const std::string name : {"a.mov", "a.mkv"}) {
    const StartTimecode start = *probe(make(name, barcode("30", 1) + "-timecode '01:00:00;00'")).video->timecode;
    EXPECT_EQ(start.frame, 107'892) << name;
    EXPECT_TRUE(start.drop_frame) << name;
  }
}

TEST_F(Probe, ReadsTimecodeFromSonyData) {
  // The timecode track is renamed, and its sample moved to a box at the end that has the layout of Sony's.
  const auto timecode_of = [&](const char* rate, const std::string& first_bits) {
    std::string bytes = bytes_of(make("a.mov", barcode(rate, 1) + "-timecode 00:00:00:00"));
    bytes.replace(bytes.find("tmcd", bytes.rfind("stsd")), 4, "rtmd");
    const size_t sample = bytes.size() + 8;
    for (int i = 0; i < 4; ++i) bytes[bytes.rfind("stco") + 12 + i] = static_cast<char>(sample >> (24 - 8 * i));
    bytes += std::string("\0\0\0\32free", 8) + std::string(13, '\0') + std::string{2, 0, 1, 0, 5};
    const std::string box = fmt::format(R"(meta    <LtcChange frameCount="0" value="{}"/>)", first_bits);
    if (!first_bits.empty()) bytes += std::string{0, 0, 0, static_cast<char>(4 + box.size())} + box;
    return probe(scratch.write("sony.mov", bytes)).video->timecode;
  };
  EXPECT_EQ(timecode_of("25", ""), (StartTimecode{180'030, false, TimecodeSource::kSonyData}));
  EXPECT_EQ(timecode_of("30000/1001", "05010002"), (StartTimecode{216'035, false, TimecodeSource::kSonyData}));
  for (const char* bits : {"45010002", ""}) {
    EXPECT_EQ(timecode_of("30000/1001", bits), (StartTimecode{215'819, true, TimecodeSource::kSonyData}));
  }
}

TEST_F(Probe, ReadsTimecodeFromPanasonicXml) {
  for (const auto& [type, frame] : {std::pair("Drop", 107'895), {"NonDrop", 108'003}}) {
    const auto file = make("a.mp4", fmt::format("{}-movflags use_metadata_tags -metadata 'com.panasonic.Semi-Pro."
                                                "metadata.xml=<Video><TimecodeType>{}</TimecodeType><StartTimecode>"
                                                "01:00:00:03</StartTimecode></Video>'",
                                                barcode("30000/1001", 1), type));
    EXPECT_EQ(probe(file).video->timecode, (StartTimecode{frame, type[0] == 'D', TimecodeSource::kTag}));
  }
}

TEST_F(Probe, GivesTheCreationTimeAndTheTransportClock) {
  const ProbedFile movie = probe_file(make("a.mp4", pattern("25", 1) + "-metadata creation_time=2001-09-09T01:46:40Z"));
  EXPECT_EQ(movie.created, 1'000'000'000s);
  EXPECT_FALSE(movie.transport_time);
  const ProbedFile stream = probe_file(make("a.ts", pattern("25", 1) + "-muxdelay 0 -output_ts_offset 70"));
  EXPECT_FALSE(stream.created);
  EXPECT_EQ(stream.transport_time, 70s);
  const std::string dated = "-write_bext 1 -metadata origination_date=2001:09:09 -metadata origination_time=01-46-41";
  EXPECT_EQ(probe_file(make("a.wav", sound("0", 1) + dated)).created, 1'000'000'001s);
}

TEST_F(Probe, KnowsARenderButNotWhatIsEncodedFromIt) {
  const ProbedFile camera = probe_file(make("a.mp4", pattern("25", 1)));
  EXPECT_FALSE(camera.is_own_render);
  render_mp4({.rate = {25, 1}, .size = {32, 32}, .picture = {{camera.media, {}, {0, 2}}}}, scratch / "cut.mp4");
  EXPECT_TRUE(probe_file(scratch / "cut.mp4").is_own_render);
  EXPECT_FALSE(probe_file(make("again.mp4", "-i cut.mp4")).is_own_render);
}

TEST_F(Probe, AFingerprintFollowsTheFootageAndNotItsMetadata) {
  const auto picture = [](int first) { return barcode("25", 4, first) + "-vf \"lutyuv=y=16:enable='lt(t,1)'\" -g 25"; };
  const auto tone = [](int hertz) { return sound(fmt::format("gt(t,1)*lt(t,3)*sin({}*t)", hertz), 4); };
  for (const std::string name : {"a.mp4", "a.mkv", "a.ts", "a.avi", "a.wav", "a.flac"}) {
    const bool is_sound = name == "a.wav" || name == "a.flac";
    const std::string other = probe(make(name, is_sound ? tone(900) : picture(512))).fingerprint;
    const std::string first = probe(make(name, is_sound ? tone(800) : picture(256))).fingerprint;
    EXPECT_NE(first, other) << name;
    const auto tagged = make("tagged-" + name, "-i " + name + " -c copy -metadata 'title=Seen in an editing program'");
    EXPECT_EQ(probe(tagged).fingerprint, first) << name;
  }
}

TEST_F(Probe, ReadsTimecodeFromATag) {
  const std::string tagged = barcode("30", 1) + "-metadata timecode=10:00:00:00 ";
  const StartTimecode expected{1'080'000, false, TimecodeSource::kTag};
  EXPECT_EQ(probe(make("a.mp4", tagged + "-write_tmcd 0 -movflags use_metadata_tags")).video->timecode, expected);
  EXPECT_EQ(probe(make("a.mkv", tagged)).video->timecode, expected);
}

TEST_F(Probe, AnyNameIsAPlainFile) {
  const std::string bytes = bytes_of(make("a.jpg", pattern("25", 1) + "-frames:v 1"));
  const auto before = std::filesystem::current_path();
  std::filesystem::current_path(scratch.path());
  for (const char* name : {"concat:take.jpg", "frame%03d.jpg", "Café & 寿司/take #1 it's 100%.MOV", "-"}) {
    scratch.write(name, bytes);
    EXPECT_EQ(probe(name).path, std::filesystem::current_path() / name);
  }
  std::filesystem::current_path(before);
}

TEST_F(Probe, DoesNotFollowPlaylists) {
  make("list.m3u8", pattern("25", 1));
  const auto concat = scratch.write("list.mp4", "ffconcat version 1.0\nfile list0.ts\n");
  ASSERT_TRUE(probe(scratch / "list0.ts").video);
  EXPECT_THAT([&] { probe(scratch / "list.m3u8"); }, fails_with("list.m3u8", "is not a video"));
  EXPECT_THAT([&] { probe(concat); }, fails_with("list.mp4", "is not a video"));
}

TEST_F(Probe, RefusesWhatIsNotMediaWithoutOtherOutput) {
  std::string text;
  for (int i = 0; i < 500; ++i) text += "Fold the paper in half.\n";
  ::testing::internal::CaptureStderr();
  EXPECT_THAT([&] { probe(scratch / "gone.mp4"); }, fails_with("gone.mp4", "no such file"));
  EXPECT_THAT([&] { probe(scratch.write("empty.mp4", "")); }, fails_with("empty.mp4", "is empty"));
  for (const char* name : {"notes.txt", "notes.mp4", "notes.jpg", "notes.mp3"}) {
    EXPECT_THAT([&] { probe(scratch.write(name, text)); }, fails_with(name, "is not a video"));
  }
  EXPECT_EQ(::testing::internal::GetCapturedStderr(), "");
}

TEST_F(Probe, RefusesTruncatedStills) {
  for (const std::string name : {"a.jpg", "a.png"}) {
    const auto file = cut_short(make(name, pattern("25", 1) + "-frames:v 1"), 0.6);
    EXPECT_THAT([&] { probe(file); }, fails_with(name, "again")) << name;
  }
}

TEST_F(Probe, RefusesAFileOverTheLongestLength) {
  const auto file = make("long.mkv", "-f lavfi -i color=s=16x16:r=1:d=3 -vf setpts=PTS*200000 -fps_mode vfr -c:v ffv1");
  EXPECT_THAT([&] { probe(file); }, fails_with("long.mkv", "over the limit"));
}

}  // namespace
}  // namespace sav::testing
