#pragma once

#include <string>
#include <vector>

#include "core/intervals.h"
#include "sav/select.h"

namespace sav {

/// What an edit keeps of a shoot while time is taken out of it. Nothing that is held goes, and each removal is noted.
class Trimming {
 public:
  /// Starts from the frames `kept`, with the removals and holds of `edit`, and applies the ranges of `story` and the
  /// pins. Holds can restore any of `footage`. Throws an Error for a range that has no footage.
  Trimming(const Edit& edit, const FrameSet& footage, FrameSet kept, const StoryOptions& story,
           const std::vector<CameraRange>& pins);

  [[nodiscard]] const FrameSet& kept() const { return kept_; }
  [[nodiscard]] const FrameSet& held() const { return held_; }

  void remove(const std::vector<NotedRange>& ranges);

  /// Writes the removals and holds into the edit. Throws an Error if nothing is left.
  void store(Edit& edit) const;

 private:
  FrameSet kept_, held_;
  std::vector<NotedRange> removed_;
};

}  // namespace sav
