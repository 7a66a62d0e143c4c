#pragma once

#include <span>
#include <string>
#include <vector>

#include "sav/edit.h"

namespace sav {

/// A place that the editor should look at, or find again.
struct Marker {
  enum class Kind {
    kJump,
    kToDo,  ///< A doubtful shot, or what may be an outtake.
    kChapter,
  };

  int64_t frame = 0;  ///< In the finished video.
  Kind kind = Kind::kJump;
  std::string name, note;

  /// For formats whose markers have only one text field.
  [[nodiscard]] std::string text() const { return note.empty() ? name : name + ": " + note; }
  /// As OTIO and an EDL name it.
  [[nodiscard]] const char* color() const {
    if (kind == Kind::kChapter) return "GREEN";
    return kind == Kind::kToDo ? "RED" : "BLUE";
  }
};

/// In order: one for each chapter and each doubt that is shown, and one on each shot with less confidence than
/// `mark_below` or before which time is left out or repeated. Resolve and Kdenlive keep one marker to a frame, so one
/// whose frame is taken moves to the next that is free. Chapters never move.
std::vector<Marker> markers_of(const Edit& edit, double mark_below);

std::span<const Marker> markers_in(const std::vector<Marker>& markers, FrameSpan finished);

}  // namespace sav
