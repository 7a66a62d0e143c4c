#include "director/camera_range.h"

#include <optional>
#include <vector>

#include "core/fail.h"
#include "core/text.h"

namespace sav {
namespace {

constexpr std::string_view kForms = "write CAMERA, CAMERA@10-20, CAMERA@1:10-1:25.5, CAMERA@90- or CAMERA@-15";

Time parse_edge(std::string_view edge, Time if_absent, std::string_view whole) {
  if (trim(edge).empty()) return if_absent;
  const std::optional<Time> time = parse_time(edge);
  if (!time) fail("\"{}\": \"{}\" is not a time up to {}; {}", whole, trim(edge), format_time(kMaxTime), kForms);
  return *time;
}

}  // namespace

CameraRange parse_camera_range(std::string_view text) {
  const size_t at = text.rfind('@');
  CameraRange range{std::string(trim(text.substr(0, at)))};
  if (range.camera.empty()) fail("\"{}\" names no camera; {}", text, kForms);
  if (at == std::string_view::npos) return range;

  // Notes written in a word processor have an en dash.
  constexpr std::string_view kEnDash = "\u2013";
  std::string times(text.substr(at + 1));
  if (const size_t dash = times.find(kEnDash); dash != std::string::npos) times.replace(dash, kEnDash.size(), "-");
  const std::vector<std::string_view> edges = split(times, '-');
  if (edges.size() != 2) fail("\"{}\" needs one range after the @; {}", text, kForms);
  range.span = {parse_edge(edges[0], Time{0}, text), parse_edge(edges[1], kMaxTime, text)};
  if (range.span.empty()) fail("\"{}\" does not end after it begins; write the earlier time first", text);
  return range;
}

std::string format_camera_range(const CameraRange& range) {
  if (range.span == CameraRange{}.span) return range.camera;
  return fmt::format("{}@{}-{}", range.camera, format_time(range.span.begin),
                     range.span.end == kMaxTime ? "" : format_time(range.span.end));
}

}  // namespace sav
