#include <array>

#include <fmt/format.h>

#include "media/decode/video_reader.h"
#include "media/probe/probe.h"
#include "media/render/render.h"
#include "media/studio.h"

namespace sav::testing {
namespace {

using ::testing::DoubleNear;
using ::testing::Each;
using ::testing::Pointwise;
using Colour = std::array<double, 3>;

Colour colour_at(const Image& image, int x, int y) {
  const uint8_t* pixel = &image.rgb[3 * (y * image.size.width + x)];
  return {1.0 * pixel[0], 1.0 * pixel[1], 1.0 * pixel[2]};
}

double mean_difference(const Image& a, const Image& b) {
  double total = 0;
  for (size_t i = 0; i < a.rgb.size(); ++i) total += std::abs(a.rgb[i] - b.rgb.at(i));
  return total / a.rgb.size();
}

/// The first frame of a file by both ways out of this part.
class Picture : public Studio {
 protected:
  static Image sampled(const std::filesystem::path& file, ImageSize size) {
    return VideoReader(probe(file)).image_at({}, size);
  }
  [[nodiscard]] Image rendered(const std::filesystem::path& file, ImageSize size) const {
    render_mp4({.rate = {25, 1}, .size = size, .picture = {{probe(file), {}, {0, 1}}}}, scratch / "out");
    return frames_of(scratch / "out", size).at(0);
  }
  void expect_colour(const std::filesystem::path& file, Colour colour) const {
    EXPECT_THAT(colour_at(sampled(file, {32, 32}), 16, 16), Pointwise(DoubleNear(3), colour));
    // The encoder is lossy. A wrong matrix or range would be off by 12 or more.
    EXPECT_THAT(colour_at(rendered(file, {32, 32}), 16, 16), Pointwise(DoubleNear(7), colour));
  }
  /// A flat HDR picture of one 10-bit Y'CbCr value.
  [[nodiscard]] std::filesystem::path hdr(const std::string& transfer, int y, int cb = 512, int cr = 512) const {
    return make("hdr.mov",
                fmt::format("-f lavfi -i nullsrc=s=64x64:d=0.04,format=yuv420p10le,geq={}:{}:{},setparams="
                            "color_primaries=bt2020:color_trc={}:colorspace=bt2020nc {}:lossless=1 -tag:v hvc1",
                            y, cb, cr, transfer, kHevc));
  }
};

TEST_F(Picture, KeepsItsColourInEveryRangeMatrixAndDepth) {
  const std::vector<std::array<std::string, 4>> encodings = {
      {"bt709", "tv", "yuv420p", "libx264"},       {"bt601", "tv", "yuv420p", "libx264"},
      {"bt709", "pc", "yuv420p", "libx264"},       {"bt601", "pc", "yuv420p", "libvpx-vp9"},
      {"bt709", "tv", "yuv422p10le", "prores_ks"}, {"bt2020", "pc", "yuv420p10le", "ffv1"}};
  for (const auto& [matrix, range, layout, codec] : encodings) {
    SCOPED_TRACE(fmt::format("{} {} {}", matrix, range, layout));
    expect_colour(make("a.mkv", fmt::format("-f lavfi -i color=0xD2283C:s=64x64:d=0.04,format=rgb24 -vf "
                                            "scale=out_color_matrix={}:out_range={},format={} -c:v {}",
                                            matrix, range, layout, codec)),
                  {210, 40, 60});
  }
  for (const std::string name : {"a.png", "a.jpg"}) {
    expect_colour(make(name, "-f lavfi -i color=0xD2283C:s=64x64,format=rgb24 -frames:v 1"), {210, 40, 60});
  }
}

TEST_F(Picture, UntaggedIsBt709InHighDefinitionAndBt601Below) {
  for (const auto& [size, matrix] : {std::pair("1280x720", "bt709"), {"640x480", "bt601"}}) {
    expect_colour(make("a.mp4", fmt::format("-f lavfi -i color=0x28C83C:s={}:d=0.04,format=rgb24 -vf scale="
                                            "out_color_matrix={},format=yuv420p,setparams=colorspace=unknown",
                                            size, matrix)),
                  {40, 200, 60});
  }
}

TEST_F(Picture, HdrKeepsMidtonesAndRollsOffHighlights) {
  // BT.2408 puts a grey card at 26 nits, which is level 108 under a white of 203. The peak is 1000 nits.
  for (const auto& [transfer, grey, white, peak] :
       {std::tuple("arib-std-b67", 396, 721, 940), {"smpte2084", 397, 573, 723}}) {
    SCOPED_TRACE(transfer);
    EXPECT_TRUE(probe(hdr(transfer, grey)).video->hdr);
    expect_colour(scratch / "hdr.mov", {108, 108, 108});
    expect_colour(hdr(transfer, white), {222, 222, 222});
    expect_colour(hdr(transfer, peak), {255, 255, 255});
  }
}

TEST_F(Picture, HdrColoursAreBroughtIntoBt709) {
  // The levels (150, 90, 60) of BT.709 under a white of 203 nits, encoded as BT.2100 PQ.
  expect_colour(hdr("smpte2084", 386, 472, 545), {150, 90, 60});
}

TEST_F(Picture, IsTurnedAndMirroredAsFfmpegDoes) {
  make("plain.mp4", "-f lavfi -i testsrc2=s=160x96:d=0.04,gblur=sigma=2");
  for (const int degrees : {0, 90, 180, 270}) {
    for (const char* mirror : {"", "-display_hflip"}) {
      const auto file = make("a.mp4", fmt::format("-display_rotation {} {} -i plain.mp4 -c copy", degrees, mirror));
      const ImageSize size = degrees % 180 == 0 ? ImageSize{160, 96} : ImageSize{96, 160};
      const Image expected = frames_of(file, size).at(0);
      EXPECT_LT(mean_difference(sampled(file, size), expected), 2.5) << degrees << mirror;
      EXPECT_LT(mean_difference(rendered(file, size), expected), 5) << degrees << mirror;
    }
  }
}

TEST_F(Picture, APhotographIsTurnedAsItsExifSays) {
  std::string bytes = bytes_of(make("a.jpg", pattern("25", 1) + "-frames:v 1"));
  // An APP1 segment with one entry: orientation 6, a quarter turn clockwise.
  bytes.insert(2, std::string("\xFF\xE1\0\42Exif\0\0MM\0*\0\0\0\10\0\1\1\22\0\3\0\0\0\1\0\6\0\0\0\0\0\0", 36));
  const auto file = scratch.write("turned.jpg", bytes);
  EXPECT_EQ(probe(file).video->width, 90);
  EXPECT_LT(mean_difference(sampled(file, {45, 80}), frames_of(scratch / "a.jpg", {45, 80}, "transpose=clock").at(0)),
            3);
}

TEST_F(Picture, IsScaledWholeAsFfmpegDoes) {
  const auto file = make("odd.mkv", "-f lavfi -i testsrc=s=161x91:d=0.04 -pix_fmt yuv420p -c:v ffv1");
  EXPECT_LT(mean_difference(sampled(file, {57, 57}), frames_of(file, {57, 57}).at(0)), 0.5);
}

TEST_F(Picture, IsRenderedBetweenBlackBarsInItsDisplayedShape) {
  const auto file = make("a.mp4", "-f lavfi -i color=white:s=32x64:d=0.04,setsar=2");
  const Image wide = rendered(file, {128, 64});
  const Image tall = rendered(file, {64, 128});
  for (const int along : {0, 30, 97, 127}) {
    EXPECT_THAT(colour_at(wide, along, 32), Each(DoubleNear(0, 3)));
    EXPECT_THAT(colour_at(tall, 32, along), Each(DoubleNear(0, 3)));
  }
  for (const int along : {33, 94}) {
    EXPECT_THAT(colour_at(wide, along, 0), Each(DoubleNear(255, 3)));
    EXPECT_THAT(colour_at(tall, 63, along), Each(DoubleNear(255, 3)));
  }
}

}  // namespace
}  // namespace sav::testing
