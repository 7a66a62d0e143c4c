#pragma once

#include <memory>

#include "analysis/frame_analyzer.h"
#include "core/segments.h"
#include "encoders/c3d.h"

namespace sav {

/// Gives the features of each 2 s segment of video files, [segments, width], by way of the cache.
class SegmentAnalyzer {
 public:
  /// Without the weights of `c3d`, segments are described by the frame features.
  SegmentAnalyzer(AnalysisContext context, const std::optional<Weights>& c3d);

  [[nodiscard]] const EncoderIdentity& identity() const { return identity_; }
  /// Its name among a model's encoders.
  [[nodiscard]] const char* input() const { return c3d_ ? "segments" : "frames"; }
  /// Null for frame features.
  [[nodiscard]] const C3d* c3d() const { return c3d_.get(); }

  std::vector<at::Tensor> analyze(const std::vector<MediaInfo>& files);

 private:
  AnalysisContext context_;
  std::optional<FrameAnalyzer> frames_;
  std::unique_ptr<C3d> c3d_;
  EncoderIdentity identity_;
};

/// The pixels of one segment, as C3d takes them.
at::Tensor read_segment(const MediaInfo& media, int64_t segment);

/// Without the cache, for an encoder that is still learning.
at::Tensor encode_segments(const C3d& encoder, const MediaInfo& media);

}  // namespace sav
