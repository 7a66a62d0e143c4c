#include "timeline/exporters/markers.h"

#include <algorithm>

#include <fmt/ranges.h>

#include "core/text.h"

namespace sav {
namespace {

std::string describe_jump(int64_t frames, FrameRate rate) {
  const double seconds = to_seconds(rate.time_of(std::abs(frames)));
  const std::string length = seconds < 1 ? counted(std::abs(frames), "frame") : fmt::format("{:.1f} s", seconds);
  return frames > 0 ? length + " left out" : "Goes back " + length;
}

}  // namespace

std::vector<Marker> markers_of(const Edit& edit, double mark_below) {
  std::vector<Marker> markers;
  for (size_t i = 0; i < edit.shots.size(); ++i) {
    const Shot& shot = edit.shots[i];
    const bool doubtful = shot.confidence < mark_below;
    const int64_t jump = i == 0 ? 0 : shot.shoot.begin - edit.shots[i - 1].shoot.end;
    std::vector<std::string> names;
    if (doubtful) {
      names.push_back(
          fmt::format("Check {} ({:.0f}% sure)", edit.shoot.cameras[shot.camera].name, shot.confidence * 100));
    }
    if (jump != 0) names.push_back(describe_jump(jump, edit.rate));
    if (names.empty()) continue;
    markers.push_back(
        {shot.finished.begin, doubtful, fmt::to_string(fmt::join(names, ". ")), doubtful ? shot.reason : ""});
  }
  return markers;
}

std::span<const Marker> markers_in(const std::vector<Marker>& markers, FrameSpan finished) {
  return {std::ranges::lower_bound(markers, finished.begin, {}, &Marker::frame),
          std::ranges::lower_bound(markers, finished.end, {}, &Marker::frame)};
}

}  // namespace sav
