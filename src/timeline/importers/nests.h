// For the formats in which one sequence can be used by many clips of another.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "timeline/importers/flat_timeline.h"

namespace sav {

/// Throws an Error at a depth that only a nest which holds itself is likely to reach.
void check_nest_depth(int depth);

/// Limits the work on one file: a few nests, each used many times by the next, can describe any number of pieces.
class NestBudget {
 public:
  /// As FlatTimeline::played(). Throws an Error once the pieces of all calls are too many.
  std::vector<VisibleSegment> play(const FlatTimeline& nest, const Playback& playback);

 private:
  size_t pieces_ = 0;
};

struct NamedTimeline {
  std::string name;
  const FlatTimeline* flat = nullptr;
};

/// The one that shows the shoot, or an empty one. If several do, the Error calls them `plural`, such as "projects".
FlatTimeline finished_timeline(const std::vector<NamedTimeline>& candidates, std::string_view plural);

}  // namespace sav
