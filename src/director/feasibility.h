#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "director/frame_rules.h"

namespace sav {

/// The frames at which a stretch may be cut, in order, from its first frame to its end.
using Grid = std::vector<int64_t>;

/// The earliest and the latest frame at which a shot may end. Both are on the grid.
struct ShotEnds {
  int64_t earliest = 0, latest = 0;
};

/// Which shots can be part of a valid edit from there to the end of the stretch, found in one backward pass.
/// A search that takes only such shots never meets a dead end, however narrow its beam.
class Feasibility {
 public:
  /// `stretch` must outlive this object.
  Feasibility(const Stretch& stretch, const Grid& grid);

  [[nodiscard]] bool has_edit() const { return has_edit_; }

  /// For a shot of `camera` that begins at a point of the grid; nothing if no valid edit goes on from it.
  [[nodiscard]] std::optional<ShotEnds> shot_from(int camera, int64_t begin) const;

  /// The cuts of one valid edit. Needs has_edit().
  [[nodiscard]] std::vector<int64_t> some_cuts() const;

  /// The earliest frame from which the rest can be shown, if the shot then on screen may be short.
  [[nodiscard]] int64_t earliest_reached() const;

 private:
  const Stretch& stretch_;
  /// By camera, latest first: the frames at which another camera can take over, and the end of the stretch.
  std::vector<std::vector<int64_t>> handovers_;
  bool has_edit_ = false;
};

}  // namespace sav
