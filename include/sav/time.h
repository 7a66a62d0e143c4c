#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace sav {

using Time = std::chrono::microseconds;

/// The longest file or shoot, and the latest time that any input may name.
inline constexpr Time kMaxTime = std::chrono::hours(100);

constexpr double to_seconds(Time time) { return std::chrono::duration<double>(time).count(); }
constexpr Time from_seconds(double seconds) { return std::chrono::round<Time>(std::chrono::duration<double>(seconds)); }

/// Reads "75.5", "75,5", "75.5s", "1:15.5" or "0:01:15,500". Gives nothing for other text, or beyond kMaxTime.
std::optional<Time> parse_time(std::string_view text);

/// "1:15.5", or "1:02:15.0" from an hour on. For messages; parse_time() reads it.
std::string format_time(Time time);

/// The half-open interval [begin, end).
template <class T>
struct Interval {
  T begin{}, end{};

  [[nodiscard]] constexpr T length() const { return end - begin; }
  [[nodiscard]] constexpr T middle() const { return begin + length() / 2; }
  [[nodiscard]] constexpr bool empty() const { return end <= begin; }
  [[nodiscard]] constexpr bool contains(T point) const { return begin <= point && point < end; }
  /// The part in both; empty() if there is none.
  [[nodiscard]] constexpr Interval overlap(const Interval& other) const {
    return {begin < other.begin ? other.begin : begin, end < other.end ? end : other.end};
  }
  bool operator==(const Interval&) const = default;
};

using TimeSpan = Interval<Time>;
using FrameSpan = Interval<int64_t>;

/// An exact frame rate: 23.976 is 24000/1001.
struct FrameRate {
  int num = 30, den = 1;

  [[nodiscard]] constexpr double fps() const { return static_cast<double>(num) / den; }
  /// When `frame` begins, to the nearest microsecond.
  [[nodiscard]] Time time_of(int64_t frame) const;
  /// The frame boundary nearest to `time`. Undoes time_of() exactly.
  [[nodiscard]] int64_t nearest_frame(Time time) const;
  [[nodiscard]] TimeSpan times_of(FrameSpan frames) const { return {time_of(frames.begin), time_of(frames.end)}; }
  [[nodiscard]] FrameSpan nearest_frames(TimeSpan span) const {
    return {nearest_frame(span.begin), nearest_frame(span.end)};
  }
  constexpr bool operator==(const FrameRate& other) const {
    return int64_t{num} * other.den == int64_t{other.num} * den;
  }
};

/// Reads "25", "12.5", "30000/1001" or a rounded NTSC rate such as "29.97", from 1 to 1000 frames a second.
std::optional<FrameRate> parse_frame_rate(std::string_view text);

/// "25", "29.97" or "23.976". For messages.
std::string format_frame_rate(FrameRate rate);

}  // namespace sav
