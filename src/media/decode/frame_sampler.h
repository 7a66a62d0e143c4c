#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "core/image.h"
#include "media/decode/video_reader.h"
#include "sav/media_info.h"

namespace sav {

struct SamplerOptions {
  FrameRate rate{2, 1};
  ImageSize size;  ///< The whole upright picture is stretched to this.
  /// For decoding; 0 is one per core. With many files at once, one thread each is the most efficient.
  int threads = 1;
  FrameWatcher watcher;    ///< If set, every frame is decoded and shown to it, before any sample that it gives.
  std::optional<int> gpu;  ///< As for a VideoReader.
};

struct SampledFrame {
  int64_t index = 0;  ///< The image is the frame on display at rate.time_of(index).
  Image image;
};

/// How many of the times 0, 1/rate, 2/rate... come before `duration`; at least one.
int64_t sample_count(Time duration, FrameRate rate);

/// How many threads to give each of `decoders` that run at once. With cores to spare, there are two per core, so that
/// frames are decoded ahead while the last one is looked at.
int decoder_threads(int cores, int decoders);

/// Calls `read` with `gpu`, and once more without if that fails or `read` gives false, as for damage: a file that a GPU
/// cannot decode may be sound.
void read_with_cpu_fallback(std::optional<int> gpu, const std::function<bool(std::optional<int>)>& read);

/// Evenly spaced pictures of a video, in one forward pass.
class FrameSampler {
 public:
  FrameSampler(const MediaInfo& media, const SamplerOptions& options);

  /// Nothing after sample_count() samples. In damage, the last whole frame is sampled.
  std::optional<SampledFrame> next();
  /// As VideoReader::finish(), once next() has given nothing.
  [[nodiscard]] const std::vector<TimeSpan>& damage() const { return damage_; }

 private:
  SamplerOptions options_;
  VideoReader reader_;
  int64_t count_;
  int64_t next_index_ = 0;
  std::vector<TimeSpan> damage_;
};

}  // namespace sav
