#include "media/decode/frame_sampler.h"

#include <algorithm>

#include <spdlog/spdlog.h>

#include "core/interrupt.h"
#include "core/whole_frames.h"

namespace sav {

int64_t sample_count(Time duration, FrameRate rate) { return std::max<int64_t>(1, frames_at_least(duration, rate)); }

int decoder_threads(int cores, int decoders) {
  constexpr int kMaxThreads = 8;
  return decoders >= cores ? 1 : std::min(2 * cores / decoders, kMaxThreads);
}

void read_with_cpu_fallback(std::optional<int> gpu, const std::function<bool(std::optional<int>)>& read) {
  try {
    if (gpu && read(gpu)) return;
  } catch (const Interrupted&) {
    throw;
  } catch (const std::exception& error) {
    spdlog::info("Decoding on the GPU failed ({}), so the CPU decodes that file", error.what());
  }
  read(std::nullopt);
}

FrameSampler::FrameSampler(const MediaInfo& media, const SamplerOptions& options)
    : options_(options),
      reader_(media,
              {.threads = options.threads, .sampled_at = options.rate, .watcher = options.watcher, .gpu = options.gpu}),
      count_(sample_count(media.duration, options.rate)) {}

std::optional<SampledFrame> FrameSampler::next() {
  if (next_index_ == count_) {
    damage_ = reader_.finish();
    return std::nullopt;
  }
  const int64_t index = next_index_++;
  return SampledFrame{index, reader_.image_at(options_.rate.time_of(index), options_.size)};
}

}  // namespace sav
