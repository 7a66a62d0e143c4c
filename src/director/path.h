#pragma once

#include <algorithm>
#include <vector>

#include "director/steps.h"

namespace sav {

/// The beginning of a shot, linked to the shot before it. Partial edits share their common past this way.
struct Cut {
  int camera = 0;
  int step = 0;
  int previous = -1;  ///< Index into the same list of cuts, or -1.
};

/// One whole edit: each cut's `previous` is the cut before it.
using Path = std::vector<Cut>;

/// What the edit whose latest shot began at `cuts[latest]` showed in the `memory` before step `now`.
inline std::vector<PastShot> history_before(int now, Time memory, const std::vector<Cut>& cuts, int latest,
                                            const std::vector<Step>& steps) {
  std::vector<PastShot> history;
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
