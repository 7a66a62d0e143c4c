#include <array>

#include "core/file_kinds.h"
#include "core/text.h"
#include "media/decode/frame_sampler.h"
#include "media/libav.h"
#include "media/probe/probe.h"
#include "media/studio.h"

namespace sav::testing {
namespace {

using namespace std::chrono_literals;
using DeviceFiles = Studio;

TEST_F(DeviceFiles, OfCamcordersAnd360CamerasAreKnownAndDecode) {
  const std::string input = barcode("25", 2) + sound("0|0", 2);
  const std::string mpeg2 = "-c:v mpeg2video -bf 2 -b:v 1M -minrate 1M -maxrate 1M -bufsize 400k ";
  make("a.dv", input + "-s 720x576 -vf setfield=bff");
  make("a.m2t", input + mpeg2 + "-f mpegts");
  make("a.mod", input + mpeg2 + "-f vob");
  // Insta360 appends data of its own, which is no box.
  scratch.write("a.insv", bytes_of(make("a.mp4", input)) + std::string(5000, 'x'));
  for (const char* name : {"a.dv", "a.m2t", "a.mod", "a.insv"}) {
    SCOPED_TRACE(name);
    EXPECT_TRUE(is_video_file(name));
    const ProbedFile file = probe_file(scratch / name);
    EXPECT_EQ(file.media.duration, 2s);
    EXPECT_EQ(file.damage, "");
    EXPECT_TRUE(file.media.audio);
    VideoReader reader(file.media);
    for (const int frame : {40, 7, 49}) EXPECT_EQ(read_barcode(reader.image_at(frame * 40ms, kBarcodeSize)), frame);
  }
}

TEST_F(DeviceFiles, RealOnesAreWholeAndHaveTheLengthAndTimecodeThatFfprobeGives) {
  const fs::path data = fs::path(__FILE__).parent_path() / "../../../shared/data";
  if (!fs::exists(data)) GTEST_SKIP() << "the real footage in ../shared/data is absent";
  int files = 0;
  for (const char* folder : {"cameras", "recorders"}) {
    for (const fs::directory_entry& entry : fs::recursive_directory_iterator(data / folder)) {
      if (!is_video_file(entry) && !is_sound_file(entry)) continue;
      SCOPED_TRACE(entry.path());
      ++files;
      const ProbedFile file = probe_file(entry);
      const MediaInfo& media = file.media;
      const auto stated = [&](std::string_view entries) {
        const std::string text = probed(entry, media.video ? "v" : "a", entries);
        return text.substr(0, text.find_first_of(",\n"));
      };
      EXPECT_EQ(file.damage, "");
      // ffprobe leaves out the last field of interlaced video.
      const double slack = media.video ? 0.51 / media.video->rate.fps() : 1e-6;
      EXPECT_NEAR(to_seconds(media.duration), parse_number(stated("stream=duration")).value(), slack);
      if (!media.video) {
        EXPECT_EQ(std::to_string(media.audio->start_sample.value()), stated("format_tags=time_reference"));
        continue;
      }
      std::array<char, AV_TIMECODE_STR_SIZE> label{};
      if (const std::optional<StartTimecode> start = media.video->timecode) {
        AVTimecode counting{};
        av_timecode_init(&counting, {media.video->rate.num, media.video->rate.den},
                         start->drop_frame ? AV_TIMECODE_FLAG_DROPFRAME : 0, 0, nullptr);
        av_timecode_make_string(&counting, label.data(), static_cast<int>(start->frame));
      }
      EXPECT_EQ(label.data(), stated("stream_tags=timecode"));
      FrameSampler sampler(media, {media.video->rate, {16, 16}});
      while (sampler.next()) continue;
      EXPECT_THAT(sampler.damage(), ::testing::IsEmpty());
    }
  }
  EXPECT_GE(files, 8);
}

}  // namespace
}  // namespace sav::testing
