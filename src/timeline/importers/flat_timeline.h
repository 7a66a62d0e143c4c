#pragma once

#include <map>
#include <optional>
#include <vector>

#include "timeline/importers/file_finder.h"

namespace sav {

/// A part of a timeline in which one clip is visible.
struct VisibleSegment {
  TimeSpan record;                 ///< On the timeline.
  std::optional<CameraFile> file;  ///< Absent for other media, and for a clip whose speed is not followed.
  Time source{};                   ///< From the file's head, at the beginning of `record`.
  double speed = 1;

  /// The file's time at a time of the timeline.
  [[nodiscard]] Time source_at(Time time) const;
  [[nodiscard]] VisibleSegment part(TimeSpan span) const { return {span, file, source_at(span.begin), speed}; }
};

/// How a clip plays a timeline that is nested in it.
struct Playback {
  static constexpr double kUnknownSpeed = 0;  ///< Such a clip only hides what is beneath it.

  TimeSpan record;
  Time source{};  ///< On the nested timeline, at the beginning of `record`.
  double speed = 1;
};

/// What a stack of tracks shows, built from the bottom up.
class FlatTimeline {
 public:
  /// Puts a segment on top, hiding whatever was there.
  void cover(const VisibleSegment& segment);
  void cover_with_all(const std::vector<VisibleSegment>& segments);

  /// What is seen within `span`, in order.
  [[nodiscard]] std::vector<VisibleSegment> within(TimeSpan span) const;
  [[nodiscard]] std::vector<VisibleSegment> all() const { return within(kAlways); }
  /// What a clip shows of this timeline, on the clock of the one that the clip lies on.
  [[nodiscard]] std::vector<VisibleSegment> played(const Playback& playback) const;
  [[nodiscard]] bool shows_camera(TimeSpan span = kAlways) const;

 private:
  static constexpr TimeSpan kAlways{Time::min(), Time::max()};

  std::map<Time, VisibleSegment> segments_;
};

/// A time that a timeline states. Throws an Error if it is absurd.
Time timeline_time(double seconds);

/// Whether the file holds `length` from `source` on, give or take rounding.
bool fits_in_file(const Clip& clip, Time source, Time length);

}  // namespace sav
