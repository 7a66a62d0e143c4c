#pragma once

#include <functional>

#include "core/intervals.h"

namespace sav {

struct ShorteningOptions {
  int64_t frames = 0;  ///< The length to come near.
  Time least_piece{};  ///< No part is kept or left out in a shorter piece, unless the footage itself is shorter.
  /// How far up the ranking of pieces, 0-1, a piece moves for each neighbour that is kept. 0 keeps the best pieces
  /// wherever they are, and more gives fewer jumps.
  double cohesion = 0;
};

/// The most interesting parts of `stretches`, as near the wanted length as half a piece. Nothing begins or ends
/// inside one of the `sentences`, which are in order, unless a stretch does.
FrameSet shorten(const FrameSet& stretches, FrameRate rate, const std::vector<TimeSpan>& sentences,
                 const std::function<double(Time)>& interest, const ShorteningOptions& options);

}  // namespace sav
