#pragma once

#include "sav/time.h"

namespace sav {

/// A span in which one of the shoot's cameras is the picture.
struct Showing {
  int camera = 0;
  TimeSpan span;  ///< On the shoot's clock.
  bool operator==(const Showing&) const = default;
};

}  // namespace sav
