#include "narration/timestamps.h"

#include <algorithm>
#include <chrono>
#include <cmath>

#include <fmt/format.h>

#include "core/fail.h"
#include "core/text.h"

namespace sav {

void TimestampReader::preview(std::string_view timing) {
  const std::vector<std::string_view> fields = split(trim(timing.substr(0, timing.find("-->"))), ':');
  unpadded_ |= timing.find("-->") != std::string_view::npos && fields.size() == 3 && fields[1].size() == 1;
}

std::optional<Time> TimestampReader::read(std::string_view text, int line) {
  if (const std::optional<Time> time = read_timecode(text, line)) return time;
  std::string clock(trim(text));
  // Some converters write a colon before the milliseconds.
  if (std::ranges::count(clock, ':') == 3 && clock.rfind(':') + 4 == clock.size()) clock[clock.rfind(':')] = '.';
  if (const size_t dot = clock.find('.'); unpadded_ && dot != std::string::npos && dot + 3 == clock.size()) {
    clock.insert(dot + 1, "0");
  }
  return parse_time(clock);
}

std::optional<Time> TimestampReader::read_timecode(std::string_view text, int line) {
  std::string label(trim(text));
  const bool drop_frame = label.find(';') != std::string::npos;
  std::ranges::replace(label, ';', ':');
  if (std::ranges::count(label, ':') != 3 || label.find_first_not_of("0123456789:") != std::string::npos) return {};
  const size_t last_colon = label.rfind(':');
  const std::optional<Time> clock = parse_time(label.substr(0, last_colon));
  const std::optional<double> frames = parse_number(label.substr(last_colon + 1));
  if (!clock || !frames || label.size() > last_colon + 3) return std::nullopt;
  if (!rate_) {
    timecode_second_ = 1;
    return clock;
  }

  FrameRate rate = *rate_;
  if (drop_frame) rate = {rate.fps() > 45 ? 60000 : 30000, 1001};  // No other rate drops frames.
  const int64_t base = std::llround(rate.fps());
  if (*frames >= base) {
    fail_in(path_, "line {}: {} is no timecode at the footage's {} fps; export the narration as SRT, or pass `rate`",
            line, trim(text), format_frame_rate(rate));
  }
  const int64_t seconds = *clock / std::chrono::seconds(1), minutes = seconds / 60;
  const int64_t dropped = drop_frame ? base / 15 * (minutes - minutes / 10) : 0;
  timecode_second_ = drop_frame ? 1 : base / rate.fps();
  return rate.time_of(seconds * base + std::llround(*frames) - dropped);
}

std::string format_timestamp(Time time, char point) {
  const std::chrono::hh_mm_ss parts(std::chrono::round<std::chrono::milliseconds>(std::max(time, Time{})));
  return fmt::format("{:02}:{:02}:{:02}{}{:03}", parts.hours().count(), parts.minutes().count(),
                     parts.seconds().count(), point, parts.subseconds().count());
}

}  // namespace sav
