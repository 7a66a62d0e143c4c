#include "sav/time.h"

#include <cmath>
#include <numeric>

#include <fmt/format.h>

#include "core/text.h"

namespace sav {
namespace {

constexpr int64_t kTicksPerSecond = Time::period::den;

/// value * multiplier / divisor without overflow; halves round up.
int64_t rescale(int64_t value, int64_t multiplier, int64_t divisor) {
  const __int128 numerator = static_cast<__int128>(value) * multiplier * 2 + divisor;
  const __int128 denominator = static_cast<__int128>(divisor) * 2;
  return static_cast<int64_t>(numerator / denominator - (numerator % denominator < 0 ? 1 : 0));
}

bool is_whole(double value) { return value == std::floor(value); }

FrameRate reduced(double num, double den) {
  const int divisor = std::gcd(static_cast<int>(num), static_cast<int>(den));
  return {static_cast<int>(num) / divisor, static_cast<int>(den) / divisor};
}

}  // namespace

std::optional<Time> parse_time(std::string_view text) {
  text = trim(text);
  if (text.ends_with('s')) text.remove_suffix(1);
  const std::vector<std::string_view> fields = split(text, ':');
  if (fields.size() > 3) return std::nullopt;
  double seconds = 0;
  for (size_t i = 0; i < fields.size(); ++i) {
    const std::optional<double> value = parse_number(fields[i]);
    if (!value || std::signbit(*value)) return std::nullopt;
    if (i > 0 && *value >= 60) return std::nullopt;
    if (i + 1 < fields.size() && !is_whole(*value)) return std::nullopt;
    seconds = seconds * 60 + *value;
  }
  if (seconds > to_seconds(kMaxTime)) return std::nullopt;
  return from_seconds(seconds);
}

std::string format_time(Time time) {
  const int64_t tenths = rescale(std::abs(time.count()), 10, kTicksPerSecond);
  const int64_t minutes = tenths / 600;
  const std::string head = minutes < 60 ? fmt::to_string(minutes) : fmt::format("{}:{:02}", minutes / 60, minutes % 60);
  return fmt::format("{}{}:{:02}.{}", time.count() < 0 && tenths > 0 ? "-" : "", head, tenths / 10 % 60, tenths % 10);
}

Time FrameRate::time_of(int64_t frame) const { return Time(rescale(frame, kTicksPerSecond * den, num)); }

int64_t FrameRate::nearest_frame(Time time) const { return rescale(time.count(), num, kTicksPerSecond * den); }

std::optional<FrameRate> parse_frame_rate(std::string_view text) {
  const std::vector<std::string_view> terms = split(text, '/');
  const std::optional<double> num = parse_number(terms[0]);
  const std::optional<double> den = terms.size() == 1 ? 1.0 : parse_number(terms[1]);
  if (terms.size() > 2 || !num || !den || *den <= 0 || *num > 1e9) return std::nullopt;
  const double fps = *num / *den;
  if (fps < 1 || fps > 1000) return std::nullopt;
  if (is_whole(*num) && is_whole(*den)) return reduced(*num, *den);
  const double ntsc_base = std::round(fps * 1.001);
  if (std::abs(fps - ntsc_base / 1.001) < 0.005) return reduced(ntsc_base * 1000, 1001);
  return reduced(std::round(fps * 1000), 1000);
}

std::string format_frame_rate(FrameRate rate) { return fmt::format("{:g}", std::round(rate.fps() * 1000) / 1000); }

}  // namespace sav
