#pragma once

#include <functional>

#include "core/intervals.h"
#include "sav/edit.h"
#include "story/evidence.h"
#include "timeline/retiming.h"

namespace sav {

struct ShorteningOptions {
  int64_t frames = 0;  ///< The length to come near.
  Time least_piece{};  ///< No part is kept or left out in a shorter piece, unless the footage itself is shorter.
  /// How far up the ranking of pieces, 0-1, a piece moves for each neighbour that is kept. 0 keeps the best pieces
  /// wherever they are, and more gives fewer jumps.
  double cohesion = 0;
  double picture_weight = 0;  ///< How much the pictures count where the words are understood, beside 1 for a key step.
};

/// What there is to choose from.
struct ShortFootage {
  FrameSet stretches;
  FrameSet held;  ///< Kept whatever the length.
  FrameSet dead;  ///< Taken last.
  std::vector<Retiming> retimings;

  /// In frames of the finished video.
  [[nodiscard]] double played_length(const FrameSet& frames) const;
};

/// The parts that tell the most, as near the wanted length as half a piece: steps first, then what is seen, then talk.
/// Nothing begins or ends inside a sentence, unless a stretch does.
FrameSet shorten(const ShortFootage& footage, FrameRate rate, const std::vector<RatedSentence>& sentences,
                 const std::function<double(Time)>& interest, const ShorteningOptions& options);

}  // namespace sav
