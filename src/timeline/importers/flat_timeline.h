#pragma once

#include <initializer_list>
#include <map>
#include <optional>
#include <vector>

#include "timeline/importers/file_finder.h"

namespace sav {

/// A part of a timeline in which one clip is visible.
struct VisibleSegment {
  TimeSpan record;                 ///< On the timeline.
  std::optional<CameraFile> file;  ///< Absent for other media, and for a clip that does not play at its own speed.
  Time source{};                   ///< From the file's head, at the beginning of `record`.

  [[nodiscard]] VisibleSegment part(TimeSpan span) const { return {span, file, source + (span.begin - record.begin)}; }
};

/// What a stack of tracks shows, built from the bottom up.
class FlatTimeline {
 public:
  /// Puts a segment on top, hiding whatever was there.
  void cover(const VisibleSegment& segment);
  /// Covers with the part of `nested` from `source` on. If `retimed`, that only hides.
  void cover(TimeSpan record, const FlatTimeline& nested, Time source, bool retimed);

  /// What is seen within `span`, in order.
  [[nodiscard]] std::vector<VisibleSegment> within(TimeSpan span) const;
  [[nodiscard]] std::vector<VisibleSegment> all() const { return within({Time::min(), Time::max()}); }

 private:
  std::map<Time, VisibleSegment> segments_;
};

/// A time that a timeline states. Throws an Error if it is absurd.
Time timeline_time(double seconds);

/// Whether the file holds `length` from `source` on, give or take rounding.
bool fits_in_file(const Clip& clip, Time source, Time length);

}  // namespace sav
