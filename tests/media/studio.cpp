#include "media/studio.h"

#include <cmath>
#include <cstdlib>
#include <cstring>
#include <random>
#include <stdexcept>

#include <fmt/format.h>

#include "core/files.h"
#include "core/text.h"

namespace sav::testing {

std::string barcode(std::string_view rate, double seconds, int first) {
  return fmt::format(
      "-f lavfi -i \"color=s=16x2:r={}:d={},format=gray,geq=lum='255*mod(floor((N+{})/pow(2,X)),2)',"
      "scale=64:32:flags=neighbor:out_range=tv,setsar=1,format=yuv420p\" ",
      rate, seconds, first);
}

std::string pattern(std::string_view rate, double seconds) {
  return fmt::format("-f lavfi -i testsrc2=s=160x90:r={}:d={} ", rate, seconds);
}

std::string sound(std::string_view expression, double seconds, int sample_rate) {
  return fmt::format("-f lavfi -i \"aevalsrc='{}':d={}:s={}\" ", expression, seconds, sample_rate);
}

int read_barcode(const Image& image) {
  const auto [width, height] = image.size;
  int number = 0;
  for (int bit = 0; bit < 16; ++bit) {
    const int x = (2 * bit + 1) * width / 32;
    if (image.rgb[3 * (height / 2 * width + x) + 1] > 127) number |= 1 << bit;
  }
  return number;
}

std::vector<double> onsets(const std::vector<float>& samples, int sample_rate) {
  std::vector<double> times;
  double last_loud = -1;
  for (size_t i = 0; i < samples.size(); ++i) {
    if (std::abs(samples[i]) < 0.15) continue;
    const double time = static_cast<double>(i) / sample_rate;
    if (time - last_loud > 0.1) times.push_back(time);
    last_loud = time;
  }
  return times;
}

std::string bytes_of(const fs::path& file) { return std::string(MappedFile(file).bytes()); }

void Studio::run(const std::string& command) const {
  const std::string line = fmt::format("cd '{}' && {}", scratch.path().string(), command);
  // NOLINTNEXTLINE(bugprone-command-processor): the recipes are shell text written in these tests.
  if (std::system(line.c_str()) != 0) throw std::runtime_error("failed: " + command);
}

fs::path Studio::make(const std::string& name, const std::string& arguments) const {
  run(fmt::format("ffmpeg -nostdin -v error -y {} {}", arguments, name));
  return scratch / name;
}

fs::path Studio::cut_short(const fs::path& file, double share) const {
  const std::string bytes = bytes_of(file);
  return scratch.write("short-" + file.filename().string(), bytes.substr(0, static_cast<size_t>(bytes.size() * share)));
}

fs::path Studio::damage(const fs::path& file, size_t length) const {
  std::string bytes = bytes_of(file);
  std::minstd_rand random(length);
  for (size_t i = 0; i < length; ++i) bytes[bytes.size() / 2 + i] = static_cast<char>(random());
  return scratch.write("damaged-" + file.filename().string(), bytes);
}

fs::path Studio::damage_packet(const fs::path& file, int index) const {
  const std::string packets = probed(file, "v", "packet=size,pos");
  const std::vector<std::string_view> fields = split(split(packets, '\n').at(index), ',');
  const auto size = static_cast<size_t>(parse_number(fields.at(0)).value());
  const auto position = static_cast<size_t>(parse_number(fields.at(1)).value());
  std::string bytes = bytes_of(file);
  std::fill_n(&bytes.at(position + size / 2), size / 4, '\0');
  return scratch.write("damaged-" + file.filename().string(), bytes);
}

std::vector<Image> Studio::frames_of(const fs::path& file, ImageSize size, const std::string& filters) const {
  const std::string bytes =
      bytes_of(make("frames.rgb", fmt::format("-i '{}' -vf {},scale={}:{}:flags=bicubic+accurate_rnd+full_chroma_int "
                                              "-fps_mode passthrough -enc_time_base demux -pix_fmt rgb24 -f rawvideo",
                                              file.string(), filters, size.width, size.height)));
  const ptrdiff_t length = 3 * size.width * size.height;
  std::vector<Image> frames;
  for (auto at = bytes.begin(); at < bytes.end(); at += length) frames.push_back({size, {at, at + length}});
  return frames;
}

std::vector<int> Studio::barcodes_of(const fs::path& file) const {
  std::vector<int> numbers;
  for (const Image& frame : frames_of(file, kBarcodeSize)) numbers.push_back(read_barcode(frame));
  return numbers;
}

std::vector<float> Studio::samples_of(const fs::path& file) const {
  const std::string bytes = bytes_of(make("sound.raw", "-i '" + file.string() + "' -af 'pan=mono|c0=c0' -f f32le"));
  std::vector<float> samples(bytes.size() / sizeof(float));
  std::memcpy(samples.data(), bytes.data(), bytes.size());
  return samples;
}

std::string Studio::stream_fields(const fs::path& file, std::string_view stream, std::string_view fields) const {
  return probed(file, stream, fmt::format("stream={}", fields));
}

std::string Studio::probed(const fs::path& file, std::string_view stream, std::string_view entries) const {
  run(fmt::format("ffprobe -v fatal -select_streams {} -show_entries {} -of csv=p=0 '{}' > fields.txt", stream, entries,
                  file.string()));
  return std::string(trim(bytes_of(scratch / "fields.txt")));
}

}  // namespace sav::testing
