#pragma once

#include <cstdint>
#include <vector>

#include "director/feasibility.h"

namespace sav {

/// The spoken words and the beats on the frame grid. Rounding them first gives two words that touch a frame to cut at.
class Rhythm {
 public:
  /// The arguments are as in EditRequest.
  Rhythm(const std::vector<TimeSpan>& speech, const std::vector<TimeSpan>& beats, FrameRate rate,
         std::vector<int64_t> cuts = {});

  [[nodiscard]] const std::vector<int64_t>& cuts() const { return cuts_; }

  /// The cuts that are on a beat.
  [[nodiscard]] const FrameSet& beats() const { return beats_; }
  [[nodiscard]] bool is_mid_word(int64_t cut) const;
  /// The nearest cut that is not mid-word, if that is at most `reach` frames away; otherwise `cut`.
  [[nodiscard]] int64_t nearest_gap(int64_t cut, int64_t reach) const;

 private:
  FrameSet words_, beats_;
  std::vector<int64_t> cuts_;
};

/// Every multiple of `step`, each moved out of a word where half a step allows, a cut on each beat, the rhythm's
/// own cuts and the stretch's edges.
Grid regular_grid(const Stretch& stretch, FrameRate rate, Time step, const Rhythm& rhythm);

Grid every_frame(const Stretch& stretch);

/// The regular grid, made finer if no edit on it obeys the rules. Some edit in whole frames must obey them.
Grid workable_grid(const Stretch& stretch, FrameRate rate, Time step, const Rhythm& rhythm);

}  // namespace sav
