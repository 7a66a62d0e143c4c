#pragma once

#include <algorithm>
#include <optional>
#include <vector>

#include "director/grid.h"
#include "timeline/showing.h"

namespace sav {

/// The time between two possible cuts. No rule and no recording begins or ends inside it.
struct Step {
  FrameSpan frames;
  TimeSpan time;
  bool opens_stretch = false;                  ///< A shot must begin here, at no cost and on any camera.
  bool mid_word = false;                       ///< Whether a cut at its beginning would split a word.
  bool on_beat = false;                        ///< Whether it begins at a natural moment for a cut.
  std::vector<int> cameras;                    ///< Those that are allowed, in ascending order.
  std::vector<std::optional<ShotEnds>> shots;  ///< By camera. Set if a shot of it may begin here.

  [[nodiscard]] double seconds() const { return to_seconds(time.length()); }
  /// Where an allowed camera stands in `cameras`.
  [[nodiscard]] size_t index_of(int camera) const {
    return std::ranges::lower_bound(cameras, camera) - cameras.begin();
  }
};

/// Divides the covered time into steps. The rules must be free of conflicts.
std::vector<Step> plan_steps(const Coverage& coverage, const std::vector<FrameRule>& rules, const Rhythm& rhythm,
                             Time step_length);

/// The beginning of a shot, linked to the shot before it. Partial edits share their common past this way.
struct Cut {
  int camera = 0;
  int step = 0;
  int previous = -1;  ///< Index into the same list of cuts, or -1.
};

/// One whole edit: each cut's `previous` is the cut before it.
using Path = std::vector<Cut>;

/// What the edit whose latest shot began at `cuts[latest]` showed in the `memory` before step `now`.
inline std::vector<Showing> history_before(int now, Time memory, const std::vector<Cut>& cuts, int latest,
                                           const std::vector<Step>& steps) {
  std::vector<Showing> history;
  const TimeSpan window{steps[now].time.begin - memory, steps[now].time.begin};
  for (int index = latest, end = now; index >= 0; end = cuts[index].step, index = cuts[index].previous) {
    const TimeSpan span = window.overlap({steps[cuts[index].step].time.begin, steps[end - 1].time.end});
    if (span.empty()) break;
    history.push_back({cuts[index].camera, span});
  }
  std::ranges::reverse(history);
  return history;
}

}  // namespace sav
