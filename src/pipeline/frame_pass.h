#pragma once

#include <functional>
#include <vector>

#include "encoders/dinov2.h"
#include "nn/frame_features.h"
#include "sav/media_info.h"

namespace sav {

struct FramePassOptions {
  FrameRate rate;  ///< Of sampling.
  int patches = 0;
  Compute compute;
};

/// Is given a file's index and features once it has been read to its end. Called from several threads.
using FileFinished = std::function<void(size_t, const FrameFeatures&)>;

/// Decodes each file once, and encodes its sampled frames meanwhile. The first failure stops the pass and is thrown.
void run_frame_pass(const std::vector<MediaInfo>& files, const Dinov2& encoder, const FramePassOptions& options,
                    const FileFinished& on_finished);

}  // namespace sav
