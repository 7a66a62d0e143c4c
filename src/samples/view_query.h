#pragma once

#include <vector>

#include "timeline/showing.h"

namespace sav {

/// The paper's question: should the moment that begins at `time` be shown by `ego_camera` rather than by `exo_camera`?
struct ViewQuery {
  Time time{};
  std::vector<Showing> history;          ///< Oldest first, trimmed to the model's memory before `time`.
  int ego_camera = -1, exo_camera = -1;  ///< An edited video has none.
  bool operator==(const ViewQuery&) const = default;
};

}  // namespace sav
