#include "analysis/frame_pass.h"

#include <algorithm>
#include <atomic>
#include <deque>
#include <future>
#include <utility>

#include "core/bounded_queue.h"
#include "core/progress.h"
#include "core/text.h"
#include "core/workers.h"
#include "encoders/frame_pooling.h"
#include "nn/transfer.h"

namespace sav {
namespace {

/// Each decoder holds up to 200 MB of reference frames at 4K. A GPU keeps up with many more than a CPU does.
constexpr int kMaxDecodersForCpu = 8, kMaxDecodersForGpu = 32;

/// Encodes a batch. A failure goes to the decoder that waits for it.
using Batch = std::packaged_task<FrameFeatures()>;

int64_t total_samples(const std::vector<FrameJob>& jobs, FrameRate rate) {
  int64_t total = 0;
  for (const FrameJob& job : jobs) total += sample_count(job.media.duration, rate);
  return total;
}

class FramePass {
 public:
  FramePass(std::vector<FrameJob> jobs, const FrameEncoder& encoder, const std::optional<PeopleHeads>& heads,
            const FrameOptions& options)
      : jobs_(std::move(jobs)),
        encoder_(encoder),
        heads_(heads ? std::optional(heads->on(encoder.compute().device)) : std::nullopt),
        options_(options),
        batching_(frame_batching(encoder.compute())),
        decoders_(std::min({static_cast<int>(jobs_.size()), 2 * cores_,
                            encoder.compute().device.is_cpu() ? kMaxDecodersForCpu : kMaxDecodersForGpu})),
        limit_(batching_.frames, "frame", "lower frames.patches"),
        queue_(2 * static_cast<size_t>(batching_.threads)),
        progress_("Analysing " + counted(std::ssize(jobs_), "file"), total_samples(jobs_, options.rate())) {}

  void run() {
    const auto stop = [this] {
      next_file_ = jobs_.size();
      queue_.close();
    };
    Workers encoding(
        batching_.threads, [this] { encode_batches(); },
        [&] {
          stop();
          while (queue_.pop()) continue;  // Dropping a batch releases its decoder.
        });
    Workers decoding(decoders_, [this] { decode_files(); }, stop);
    decoding.wait();
    queue_.close();
    encoding.finish();
    decoding.finish();
  }

 private:
  /// A file's own thread finishes it, since that may decode it again and would hold up the encoders.
  void decode_files() {
    run_operators_on_this_thread();
    for (size_t index = next_file_++; index < jobs_.size(); index = next_file_++) {
      const FrameJob job = std::exchange(jobs_[index], {});
      std::optional<FrameFeatures> file;
      try {
        read_with_cpu_fallback(decoding_gpu(job), [&](std::optional<int> gpu) {
          file.reset();
          file = analyze(job, gpu);
          return !file || file->damage.empty();
        });
      } catch (const Error& error) {
        if (!job.on_error) throw;
        job.on_error(error);
      }
      if (file) job.on_finished(*file);
    }
  }

  /// Nothing if the pass has been stopped.
  std::optional<FrameFeatures> analyze(const FrameJob& job, std::optional<int> gpu) {
    const MediaInfo& media = job.media;
    const ImageSize size =
        fit_to_patches({media.video->width, media.video->height}, options_.patches, encoder_.patch_pixels());
    const int64_t samples = sample_count(media.duration, options_.rate());
    FrameSampler sampler(media, {options_.rate(), size, decoder_threads(cores_, decoders_), job.on_frame, gpu});
    std::vector<at::Tensor> frames;
    std::deque<std::future<FrameFeatures>> queued;
    std::vector<FrameFeatures> encoded;
    const auto collect = [&](size_t left) {
      for (; queued.size() > left; queued.pop_front()) encoded.push_back(queued.front().get());
    };
    while (std::optional<SampledFrame> sample = sampler.next()) {
      if (job.on_sample) job.on_sample(*sample);
      frames.push_back(at::from_blob(sample->image.rgb.data(), {size.height, size.width, 3}, at::kByte).clone());
      if (sample->index == 0) frames.push_back(frames.back());  // It stands in for the frame before it.
      if (std::ssize(frames) <= batching_.frames && sample->index + 1 < samples) continue;
      // A future keeps its task alive, so the task gives up its pixels.
      Batch batch([this, pixels = staged_for(encoder_.compute().device, at::stack(frames))]() mutable {
        FrameFeatures features = describe_frames(encoder_, heads_, std::exchange(pixels, {}), limit_);
        progress_.advance(features.size());
        return features;
      });
      queued.push_back(batch.get_future());
      if (!queue_.push(std::move(batch))) return std::nullopt;
      frames.erase(frames.begin(), frames.end() - 1);
      collect(4 * static_cast<size_t>(batching_.threads));
    }
    collect(0);
    FrameFeatures features = FrameFeatures::join(encoded);
    features.damage = sampler.damage();
    return features;
  }

  /// Small pictures cost a core little, and copying every frame back for a watcher would cancel the gain.
  [[nodiscard]] std::optional<int> decoding_gpu(const FrameJob& job) const {
    const c10::Device device = encoder_.compute().device;
    const bool large = job.media.video->width * job.media.video->height >= 1280 * 720;
    if (!options_.nvdec || !device.is_cuda() || !large || job.on_frame) return std::nullopt;
    return device.index();
  }

  void encode_batches() {
    run_operators_on_this_thread();
    const OwnStream stream(encoder_.compute().device);
    while (std::optional<Batch> batch = queue_.pop()) (*batch)();
  }

  std::vector<FrameJob> jobs_;
  const FrameEncoder& encoder_;
  const std::optional<PeopleHeads> heads_;
  const FrameOptions& options_;
  const int cores_ = cpu_threads();
  const FrameBatching batching_;
  const int decoders_;
  BatchLimit limit_;
  std::atomic<size_t> next_file_ = 0;
  BoundedQueue<Batch> queue_;
  Progress progress_;
};

}  // namespace

void run_frame_pass(std::vector<FrameJob> jobs, const FrameEncoder& encoder, const std::optional<PeopleHeads>& heads,
                    const FrameOptions& options) {
  if (!jobs.empty()) FramePass(std::move(jobs), encoder, heads, options).run();
}

}  // namespace sav
