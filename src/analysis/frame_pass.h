#pragma once

#include <functional>
#include <vector>

#include "analysis/context.h"
#include "encoders/encoder.h"
#include "encoders/people_heads.h"
#include "features/frame_features.h"
#include "media/decode/frame_sampler.h"
#include "sav/error.h"
#include "sav/media_info.h"

namespace sav {

/// One file's way through the pass. The callbacks of different jobs run on several threads at once.
struct FrameJob {
  MediaInfo media;
  std::function<void(const FrameFeatures&)> on_finished;  ///< Once the file has been read to its end.

  // The rest may be empty.
  FrameWatcher on_frame;  ///< Costs decoding the frames that no sample needs.
  std::function<void(const SampledFrame&)> on_sample;
  std::function<void(const Error&)> on_error;  ///< In place of `on_finished`. With it, the other files go on.
};

/// Decodes each file once, and encodes its sampled frames meanwhile. A job is destroyed as soon as it is done. The
/// first failure that no job takes stops the pass and is thrown.
void run_frame_pass(std::vector<FrameJob> jobs, const FrameEncoder& encoder, const std::optional<PeopleHeads>& heads,
                    const FrameOptions& options);

}  // namespace sav
