#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include <gmock/gmock.h>

#include "core/image.h"
#include "media/libav_log.h"
#include "sav/media_info.h"
#include "support/scratch.h"

namespace sav {

inline void PrintTo(TimeSpan span, std::ostream* out) {
  *out << to_seconds(span.begin) << " to " << to_seconds(span.end);
}
inline void PrintTo(FrameRate rate, std::ostream* out) { *out << rate.num << '/' << rate.den; }

}  // namespace sav

namespace sav::testing {

inline constexpr ImageSize kBarcodeSize{64, 32};

// Inputs for the ffmpeg program. Each ends with a space.

/// Every frame shows its own number, counted from `first`, as 16 bars with the lowest bit at the left.
std::string barcode(std::string_view rate, double seconds, int first = 0);
/// A busy, moving picture of 160x90.
std::string pattern(std::string_view rate, double seconds);
/// Sound from an expression in t, with '|' between channels.
std::string sound(std::string_view expression, double seconds, int sample_rate = 48000);

/// An expression for sound(): a 1 kHz beep of 50 ms at each whole second from 1 on.
inline constexpr std::string_view kBeeps = "0.5*cos(2000*PI*t)*gte(t,1)*lt(mod(t,1),0.05)";

/// Encoder options for a B-frame pyramid, whatever the picture.
inline const std::string kH264 = "-c:v libx264 -preset veryfast -bf 3 -x264-params b-adapt=0:scenecut=0 ";
inline const std::string kHevc = "-c:v libx265 -preset ultrafast -x265-params log-level=none:pools=1";

int read_barcode(const Image& image);

/// The times, in seconds, at which mono `samples` turn loud after a silence.
std::vector<double> onsets(const std::vector<float>& samples, int sample_rate = 48000);

std::string bytes_of(const std::filesystem::path& file);

/// Makes and inspects files with the ffmpeg program, which is the tests' independent reader.
class Studio : public ::testing::Test {
 protected:
  Studio() { capture_libav_log(); }

  /// Runs ffmpeg in the scratch folder with `arguments`, to write `name`.
  std::filesystem::path make(const std::string& name, const std::string& arguments) const;
  /// A copy of the first `share` of `file`.
  [[nodiscard]] std::filesystem::path cut_short(const std::filesystem::path& file, double share) const;
  /// A copy with `length` bytes from the middle on overwritten.
  [[nodiscard]] std::filesystem::path damage(const std::filesystem::path& file, size_t length) const;

  /// A copy in which the third quarter of the picture's `index`th packet is zeros.
  [[nodiscard]] std::filesystem::path damage_packet(const std::filesystem::path& file, int index) const;

  /// Every stored frame, after `filters` and scaled to `size`.
  [[nodiscard]] std::vector<Image> frames_of(const std::filesystem::path& file, ImageSize size,
                                             const std::string& filters = "null") const;
  [[nodiscard]] std::vector<int> barcodes_of(const std::filesystem::path& file) const;
  /// The first channel.
  [[nodiscard]] std::vector<float> samples_of(const std::filesystem::path& file) const;
  /// ffprobe's values of `fields` for `stream`, such as "v", between commas and in ffprobe's own order.
  [[nodiscard]] std::string stream_fields(const std::filesystem::path& file, std::string_view stream,
                                          std::string_view fields) const;

  /// ffprobe's values of `entries`, such as "packet=pos,size", with a line for each item.
  [[nodiscard]] std::string probed(const std::filesystem::path& file, std::string_view stream,
                                   std::string_view entries) const;

  Scratch scratch;

 private:
  void run(const std::string& command) const;
};

}  // namespace sav::testing
