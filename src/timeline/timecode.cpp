#include "timeline/timecode.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <vector>

#include <fmt/format.h>

#include "core/text.h"

namespace sav {
namespace {

constexpr int64_t kMinutesPerDay = 24 * 60;

struct Label {
  int64_t minutes = 0;  ///< The hours included.
  int64_t seconds = 0, frames = 0;
};

/// How frames are labelled at one rate.
struct FrameNumbering {
  int64_t base;     ///< Labels in a second: 30 at 29.97.
  int64_t skipped;  ///< Labels left out at the start of each minute but every tenth.

  FrameNumbering(FrameRate rate, bool drop_frame)
      : base(std::llround(rate.fps())), skipped(drop_frame && base % 30 == 0 ? base / 15 : 0) {}

  [[nodiscard]] int64_t frame_of(const Label& label) const {
    return (label.minutes * 60 + label.seconds) * base + label.frames - skipped * (label.minutes - label.minutes / 10);
  }

  [[nodiscard]] Label label_of(int64_t frame) const {
    const int64_t ten_minutes = frame_of({.minutes = 10});
    const int64_t short_minutes = std::max<int64_t>(frame % ten_minutes - skipped, 0) / (60 * base - skipped);
    const int64_t count = frame + skipped * (frame / ten_minutes * 9 + short_minutes);
    return {count / base / 60, count / base % 60, count % base};
  }
};

std::optional<uint16_t> parse_field(std::string_view digits) {
  uint16_t value = 0;
  const auto [end, status] = std::from_chars(digits.data(), digits.data() + digits.size(), value);
  return status == std::errc{} && end == digits.data() + digits.size() ? std::optional(value) : std::nullopt;
}

}  // namespace

int64_t frames_per_day(FrameRate rate, bool drop_frame) {
  return FrameNumbering(rate, drop_frame).frame_of({.minutes = kMinutesPerDay});
}

std::string format_timecode(int64_t frame, FrameRate rate, bool drop_frame, Midnight midnight) {
  const int64_t day = frames_per_day(rate, drop_frame);
  if (midnight == Midnight::kWrap || frame < 0) frame = (frame % day + day) % day;
  const FrameNumbering numbering(rate, drop_frame);
  const Label label = numbering.label_of(frame);
  return fmt::format("{:02}:{:02}:{:02}{}{:02}", label.minutes / 60, label.minutes % 60, label.seconds,
                     numbering.skipped > 0 ? ';' : ':', label.frames);
}

std::optional<StartTimecode> parse_timecode(std::string_view text, FrameRate rate, Midnight midnight) {
  constexpr std::string_view kSeparators = ":;.,";
  text = trim(text);
  std::string uniform(text);
  std::ranges::replace_if(uniform, [&](char c) { return kSeparators.find(c) != std::string_view::npos; }, ':');
  const std::vector<std::string_view> fields = split(uniform, ':');
  if (fields.size() != 4) return std::nullopt;

  const FrameNumbering numbering(rate, /*drop_frame=*/text[uniform.rfind(':')] != ':');
  const std::array<int64_t, 4> limits{midnight == Midnight::kWrap ? 24 : 200, 60, 60, numbering.base};
  std::array<int64_t, 4> values{};
  for (size_t i = 0; i < fields.size(); ++i) {
    const std::optional<int64_t> value = parse_field(fields[i]);
    if (!value || *value >= limits[i]) return std::nullopt;
    values[i] = *value;
  }
  const Label label{values[0] * 60 + values[1], values[2], values[3]};
  if (label.minutes % 10 != 0 && label.seconds == 0 && label.frames < numbering.skipped) return std::nullopt;
  return StartTimecode{numbering.frame_of(label), numbering.skipped > 0};
}

StartTimecode relabel(StartTimecode timecode, FrameRate from, FrameRate to) {
  const FrameNumbering before(from, timecode.drop_frame);
  const FrameNumbering after(to, before.skipped > 0);
  Label label = before.label_of(timecode.frame);
  label.frames = label.frames * after.base / before.base;
  return {after.frame_of(label), after.skipped > 0, timecode.source};
}

}  // namespace sav
