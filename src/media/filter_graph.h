#pragma once

#include <string>

#include "media/libav.h"

namespace sav {

/// A libavfilter graph with one input and one output, both of pictures or both of sound. It runs on the caller's
/// thread.
class FilterGraph {
 public:
  /// `filters` is as for ffmpeg's -vf or -af, and must hold no text of the user's. The frames to come have the format
  /// of `model`, which needs no data. Timestamps count samples for sound, and frames for pictures.
  FilterGraph(const std::string& filters, const AVFrame& model);

  /// Whether `frame` has the model's format.
  [[nodiscard]] bool accepts(const AVFrame& frame) const;

  /// Takes a reference to `frame`, and stamps it as following on from the frames before.
  void push(const AVFrame& frame);
  /// Ends the input, so that filters give up what they hold.
  void close();
  /// Null if more input is needed, or at the end.
  FramePtr pull();

  /// For filters that turn each frame into one frame at once.
  FramePtr apply(const AVFrame& frame);

 private:
  GraphPtr graph_;
  AVFilterContext* source_ = nullptr;
  AVFilterContext* sink_ = nullptr;
  FramePtr model_;
  int64_t next_pts_ = 0;
};

}  // namespace sav
