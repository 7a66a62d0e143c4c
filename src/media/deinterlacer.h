#pragma once

#include <array>
#include <optional>

#include "media/filter_graph.h"

namespace sav {

/// Makes a whole picture of each field of an interlaced frame, with libavfilter's bwdif.
class Deinterlacer {
 public:
  /// The earlier field first. The result depends on the arguments alone, and so not on where decoding began.
  /// `before` and `after` are the neighbouring frames, or null.
  std::array<FramePtr, 2> fields_of(const AVFrame* before, const AVFrame& frame, const AVFrame* after);

 private:
  std::array<FramePtr, 2> filter(const AVFrame* before, const AVFrame& frame, const AVFrame* after);

  std::optional<FilterGraph> graph_;
};

/// Whether the frame is interlaced, and large enough for the filter.
inline bool needs_deinterlacing(const AVFrame& frame) {
  return is_interlaced(frame) && frame.width >= 16 && frame.height >= 16;
}

}  // namespace sav
