#pragma once

#include <functional>
#include <vector>

#include "encoders/dinov2.h"
#include "media/frame_sampler.h"
#include "nn/frame_features.h"
#include "sav/error.h"
#include "sav/media_info.h"

namespace sav {

struct FramePassOptions {
  FrameRate rate;  ///< Of sampling.
  int patches = 0;
  Compute compute;
  bool nvdec = false;  ///< Lets a GPU decode too, where that pays.
};

struct AnalyzedFile {
  FrameFeatures features;
  std::vector<TimeSpan> damage;  ///< As VideoReader::finish() gives it. The last whole frame was sampled there.

  /// An entry of the feature store.
  [[nodiscard]] TensorMap to_tensors() const;
  static AnalyzedFile from_tensors(const TensorMap& tensors);
};

/// One file's way through the pass. The callbacks of different jobs run on several threads at once.
struct FrameJob {
  MediaInfo media;
  std::function<void(const AnalyzedFile&)> on_finished;  ///< Once the file has been read to its end.

  // The rest may be empty.
  FrameWatcher on_frame;  ///< Costs decoding the frames that no sample needs.
  std::function<void(const SampledFrame&)> on_sample;
  std::function<void(const Error&)> on_error;  ///< In place of `on_finished`. With it, the other files go on.
};

/// Decodes each file once, and encodes its sampled frames meanwhile. A job is destroyed as soon as it is done. The
/// first failure that no job takes stops the pass and is thrown.
void run_frame_pass(std::vector<FrameJob> jobs, const Dinov2& encoder, const FramePassOptions& options);

}  // namespace sav
