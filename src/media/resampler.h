#pragma once

#include <optional>
#include <vector>

#include "media/libav.h"
#include "sav/media_info.h"

namespace sav {

/// Converts an unbroken run of decoded sound to float samples at another rate, without delaying it.
class Resampler {
 public:
  /// For frames like `sample`. With `separate_tracks`, channels beyond two are microphones, not loudspeakers.
  /// With `channel`, only that one is heard. Otherwise, a `format` of more than two channels keeps them apart.
  Resampler(const AVFrame& sample, AudioInfo format, bool separate_tracks, std::optional<int> channel);

  [[nodiscard]] bool accepts(const AVFrame& frame) const;
  /// Appends to `samples` [time, channel]. Null ends the run and gives the samples that were held back.
  void convert(const AVFrame* frame, std::vector<float>& samples);

 private:
  ResamplerPtr context_;
  AudioInfo input_, output_;
  int input_encoding_;
};

}  // namespace sav
