#include "timeline/importers/fcpxml_clock.h"

#include <cmath>

#include "core/fail.h"
#include "core/text.h"

namespace sav {
namespace {

/// Final Cut plays a clip of a nearby rate frame for frame, so 25 frames a second run at 0.96 in a project of 24.
double conform_speed_of(pugi::xml_node clip, double frame) {
  constexpr double kNearby = 0.05;  // 23.976 and 25 are the farthest such pair.
  const pugi::xml_node conform = clip.child("conform-rate");
  const std::optional<FrameRate> own = parse_frame_rate(conform.attribute("srcFrameRate").value());
  if (!own || frame <= 0 || !conform.attribute("scaleEnabled").as_bool(true)) return 1;
  for (const double own_frames : {1.0, 2.0, 0.5}) {  // In each of the timeline's frames.
    const double speed = own_frames / own->fps() / frame;
    if (std::abs(speed - 1) < kNearby) return speed;
  }
  return 1;
}

}  // namespace

double fcpxml_time(pugi::xml_node element, const char* attribute, std::optional<double> fallback) {
  const pugi::xml_attribute stated = element.attribute(attribute);
  if (!stated && fallback) return *fallback;
  std::string_view fraction = trim(stated.value());
  if (fraction.ends_with('s')) fraction.remove_suffix(1);
  const size_t slash = fraction.find('/');
  const std::optional<double> num = parse_number(fraction.substr(0, slash));
  const std::optional<double> den = slash == std::string_view::npos ? 1.0 : parse_number(fraction.substr(slash + 1));
  if (!num || !den || *den <= 0) {
    fail("the <{}> \"{:.80}\" has {}=\"{:.40}\", which is no time such as 1001/30000s; export it again", element.name(),
         element.attribute("name").value(), attribute, stated.value());
  }
  return *num / *den;
}

ClipClock::ClipClock(pugi::xml_node clip, Interval<double> record, double frame)
    : clip_(clip),
      record_(record),
      start_(fcpxml_time(clip, "start", 0)),
      conform_speed_(conform_speed_of(clip, frame)) {}

std::vector<Playback> ClipClock::playbacks() const {
  struct Point {
    double time, source;  ///< On the timeline, and in the contents.
  };
  std::vector<Point> points;
  for (const pugi::xml_node point : clip_.child("timeMap").children("timept"))
    points.push_back({on_timeline(fcpxml_time(point, "time")), fcpxml_time(point, "value")});
  if (points.size() < 2) points = {{record_.begin, start_}, {record_.begin + 1, start_ + conform_speed_}};

  constexpr double kSlowest = 0.01;  // Anything slower is a held frame.
  std::vector<Playback> parts;
  for (size_t i = 1; i < points.size(); ++i) {
    const Point from = points[i - 1], to = points[i];
    // Rounding can leave the clip's ends just outside its map.
    const Interval<double> part =
        record_.overlap({i == 1 ? record_.begin : from.time, i + 1 == points.size() ? record_.end : to.time});
    if (part.empty() || to.time <= from.time) continue;
    const double speed = (to.source - from.source) / (to.time - from.time);
    parts.push_back({{timeline_time(part.begin), timeline_time(part.end)},
                     timeline_time(from.source + (part.begin - from.time) * speed),
                     speed < kSlowest ? Playback::kUnknownSpeed : speed});
  }
  return parts;
}

}  // namespace sav
