// The times of FCPXML. All are in seconds.
#pragma once

#include <optional>
#include <vector>

#include <pugixml.hpp>

#include "timeline/importers/flat_timeline.h"

namespace sav {

/// Reads an attribute such as "1001/30000s". Throws an Error if it is no time, or is absent and has no `fallback`.
double fcpxml_time(pugi::xml_node element, const char* attribute, std::optional<double> fallback = std::nullopt);

/// Relates a clip's own times to those of the timeline that it lies on.
class ClipClock {
 public:
  /// The clip fills `record` of a timeline whose frames last `frame`, which is 0 if it is unknown.
  ClipClock(pugi::xml_node clip, Interval<double> record, double frame);

  /// Where a time such as a connected clip's `offset` lies on the timeline.
  [[nodiscard]] double on_timeline(double own) const { return record_.begin + (own - start_) / conform_speed_; }

  /// What the clip plays of its contents: one part for each speed of its time map.
  [[nodiscard]] std::vector<Playback> playbacks() const;

 private:
  pugi::xml_node clip_;
  Interval<double> record_;
  double start_;
  double conform_speed_;
};

}  // namespace sav
