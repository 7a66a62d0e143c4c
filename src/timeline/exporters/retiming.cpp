#include "timeline/exporters/retiming.h"

#include <algorithm>
#include <cmath>

namespace sav {

RetimedFile retimed_file(const Event& event, FrameRate rate, double speed) {
  // The margin keeps a quotient such as 11 / 1.1 on the whole frame that it means.
  const auto first_from = [&](int64_t source) { return static_cast<int64_t>(std::ceil(source / speed - 1e-6)); };
  const int64_t length = std::max(first_from(whole_frames(event.clip->media, rate)), event.finished.length());
  return {length, std::min(first_from(event.source_begin), length - event.finished.length())};
}

}  // namespace sav
