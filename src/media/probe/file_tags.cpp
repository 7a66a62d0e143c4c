#include "media/probe/file_tags.h"

#include <string>

extern "C" {
#include <libavutil/parseutils.h>
}

namespace sav {
namespace {

constexpr size_t kDateLength = 10, kClockLength = 8;

std::optional<Time> parse_date_and_time(std::string text) {
  if (text.size() < kDateLength + 1 + kClockLength) return std::nullopt;
  // A broadcast WAV may have any separators.
  text[4] = text[7] = '-';
  text[13] = text[16] = ':';
  for (const std::string& zoned : {text + "Z", text}) {
    int64_t microseconds = 0;
    if (av_parse_time(&microseconds, zoned.c_str(), /*duration=*/0) >= 0 && microseconds > 0) return Time(microseconds);
  }
  return std::nullopt;
}

}  // namespace

std::optional<Time> read_creation_time(const AVFormatContext& format) {
  const auto tag = [&](const char* name) { return std::string(tag_of(format.metadata, name)); };
  // Apple's tag survives an export from the phone, which renews the usual one. A broadcast WAV keeps the date apart.
  for (const std::string& text :
       {tag("com.apple.quicktime.creationdate"), tag("creation_time"), tag("date") + " " + tag("creation_time")}) {
    if (const std::optional<Time> time = parse_date_and_time(text)) return time;
  }
  return std::nullopt;
}

}  // namespace sav
