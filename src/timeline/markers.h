#pragma once

#include <span>
#include <string>
#include <vector>

#include "sav/edit.h"

namespace sav {

/// A cut that the editor should look at.
struct Marker {
  int64_t frame = 0;      ///< In the finished video.
  bool doubtful = false;  ///< Otherwise only a jump in time.
  std::string name, note;

  /// For formats with one text.
  [[nodiscard]] std::string text() const { return note.empty() ? name : name + ": " + note; }
};

/// One on each shot with less confidence than `doubt`, or before which time is left out or repeated. In order.
std::vector<Marker> markers_of(const Edit& edit, double doubt);

std::span<const Marker> markers_in(const std::vector<Marker>& markers, FrameSpan finished);

}  // namespace sav
