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

  /// For formats whose markers have only one text field.
  [[nodiscard]] std::string text() const { return note.empty() ? name : name + ": " + note; }
};

/// In order, one on each shot with less confidence than `mark_below` or before which time is left out or repeated.
std::vector<Marker> markers_of(const Edit& edit, double mark_below);

std::span<const Marker> markers_in(const std::vector<Marker>& markers, FrameSpan finished);

}  // namespace sav
