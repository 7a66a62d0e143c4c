#include <fmt/format.h>

#include "media/decode/frame_sampler.h"
#include "media/probe/probe.h"
#include "media/render/render.h"
#include "media/studio.h"

namespace sav::testing {
namespace {

using namespace std::chrono_literals;
using Interlace = Studio;

constexpr FrameRate kFieldRate{50, 1};

std::string interlaced(const std::string& order) {
  return fmt::format("-vf interlace=scan={}:lowpass=0 -flags +ildct+ilme -g 12 ", order);
}

TEST_F(Interlace, IsProbedInFramesWithItsFieldOrder) {
  for (const auto& [scan, order] : {std::pair("tff", FieldOrder::kTopFirst), {"bff", FieldOrder::kBottomFirst}}) {
    const MediaInfo media = probe(make("a.ts", barcode("50", 2) + interlaced(scan) + kH264));
    EXPECT_EQ(media.video, (VideoInfo{.width = 64, .height = 32, .rate = {25, 1}, .field_order = order}));
    EXPECT_EQ(media.duration, 2s);
  }
}

/// A file that is interlaced with `options`, and the whole pictures that the ffmpeg program makes of its fields.
class Fields : public Studio {
 protected:
  static constexpr ImageSize kSize{160, 96};

  std::pair<MediaInfo, MediaInfo> make_pair(const std::string& name, const std::string& options) {
    const MediaInfo media = probe(make(name, "-f lavfi -i testsrc2=s=160x96:r=50:d=3 " + options));
    return {media, probe(make("fields.mkv", "-i " + name + " -vf bwdif -c:v ffv1"))};
  }
};

TEST_F(Fields, EverySeekAndSampleGivesTheOneThatFfmpegMakes) {
  for (const auto& [name, options] :
       {std::pair("a.mp4", interlaced("tff") + kH264), {"a.ts", interlaced("bff") + "-c:v mpeg2video -q:v 3 -bf 2"}}) {
    const auto [media, fields] = make_pair(name, options);
    VideoReader reader(media, {.threads = 2}), expected(fields);
    for (const int field : {72, 24, 25, 26, 23, 120, 1, 97, 96, 48, 147}) {
      const Time time = kFieldRate.time_of(field);
      EXPECT_TRUE(reader.image_at(time, kSize).rgb == expected.image_at(time, kSize).rgb) << name << field;
    }
    FrameSampler sampler(media, {{2, 1}, kSize});
    sampler.next();  // FFmpeg treats the first field of a file differently.
    for (Time time = 500ms; time < 3s; time += 500ms) {
      EXPECT_TRUE(sampler.next()->image.rgb == expected.image_at(time, kSize).rgb) << name << time;
    }
  }
}

TEST_F(Fields, AreRenderedAtTheFieldRateAndAtTheFrameRate) {
  const auto [media, fields] = make_pair("a.ts", interlaced("tff") + kH264);
  for (const int fps : {50, 25}) {
    const auto render = [&](const MediaInfo& source) {
      render_mp4({.rate = {fps, 1}, .size = kSize, .picture = {{source, 400ms, {0, 30}}}}, scratch / "out");
      return bytes_of(scratch / "out");
    };
    EXPECT_TRUE(render(media) == render(fields)) << fps;
  }
}

}  // namespace
}  // namespace sav::testing
