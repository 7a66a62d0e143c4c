#pragma once

#include <cstdint>

#include "timeline/events.h"

namespace sav {

/// For the formats that retime a whole file and then cut it. Both count finished frames.
struct RetimedFile {
  int64_t length = 0;
  int64_t begin = 0;  ///< Of the event. It can be late by less than one frame, and so shows nothing that was left out.
};

/// `speed` is the event's, as nearly as the program plays it.
RetimedFile retimed_file(const Event& event, FrameRate rate, double speed);

}  // namespace sav
