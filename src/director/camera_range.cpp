#include "director/camera_range.h"

#include <optional>
#include <vector>

#include "core/fail.h"
#include "core/text.h"

namespace sav {
namespace {

constexpr std::string_view kForms = "write CAMERA, CAMERA@10-20, CAMERA@1:10-1:25.5, CAMERA@90- or CAMERA@-15";

/// `whole` is all that was typed, and `forms` says how to write it.
TimeSpan parse_span(std::string_view text, std::string_view whole, std::string_view forms) {
  const auto parse_edge = [&](std::string_view edge, Time if_absent) {
    if (trim(edge).empty()) return if_absent;
    const std::optional<Time> time = parse_time(edge);
    if (!time) fail("\"{}\": \"{}\" is not a time up to {}; {}", whole, trim(edge), format_time(kMaxTime), forms);
    return *time;
  };
  const std::string times = with_plain_dashes(text);
  const std::vector<std::string_view> edges = split(times, '-');
  if (edges.size() != 2) fail("\"{}\" needs one range{}; {}", whole, text == whole ? "" : " after the @", forms);
  const TimeSpan span{parse_edge(edges[0], Time{0}), parse_edge(edges[1], kMaxTime)};
  if (span.empty()) fail("\"{}\" does not end after it begins; write the earlier time first", whole);
  return span;
}

}  // namespace

TimeSpan parse_time_range(std::string_view text) {
  return parse_span(text, text, "write 10-20, 1:10-1:25.5, 90- or -15");
}

CameraRange parse_camera_range(std::string_view text) {
  const size_t at = text.rfind('@');
  CameraRange range{std::string(trim(text.substr(0, at)))};
  if (range.camera.empty()) fail("\"{}\" names no camera; {}", text, kForms);
  if (at != std::string_view::npos) range.span = parse_span(text.substr(at + 1), text, kForms);
  return range;
}

std::string format_camera_range(const CameraRange& range) {
  if (range.span == CameraRange{}.span) return range.camera;
  return fmt::format("{}@{}-{}", range.camera, format_time(range.span.begin),
                     range.span.end == kMaxTime ? "" : format_time(range.span.end));
}

}  // namespace sav
