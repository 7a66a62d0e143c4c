#pragma once

#include "director/director.h"

namespace sav {

/// The habits of the videos that a model learned from.
struct Style {
  double cuts_per_minute = 0;
  double ego_share = 0.5;  ///< Of the time, 0-1.
};

Style style_of(const std::vector<Shot>& shots, const Shoot& shoot, FrameRate rate);

/// As direct(), with the cost of a cut and a bias found by trial so that the edit comes near `wanted`. A weak model
/// rarely prefers a switch outright, so any fixed cost would freeze it on one camera. The rules' own bias shifts the
/// share that is aimed for.
std::vector<Shot> direct_in_style(const Shoot& shoot, const EditRequest& request, Scorer& scorer,
                                  const DirectorOptions& options, const Style& wanted);

}  // namespace sav
