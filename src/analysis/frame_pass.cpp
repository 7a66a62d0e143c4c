#include "analysis/frame_pass.h"

#include <algorithm>
#include <atomic>
#include <deque>
#include <future>
#include <utility>

#include "analysis/skimmer.h"
#include "core/bounded_queue.h"
#include "core/interrupt.h"
#include "core/progress.h"
#include "core/text.h"
#include "core/workers.h"
#include "encoders/frame_pooling.h"
#include "nn/transfer.h"

namespace sav {
namespace {

/// A GPU keeps up with many more decoders than a CPU does.
constexpr int kMaxDecodersForCpu = 8, kMaxDecodersForGpu = 32;
/// Of all the decoders that run at once beside a CPU. Each holds up to 200 MB of reference frames at 4K.
constexpr int kMaxPixelsAtOnce = 4 * 3840 * 2160;

int pixels_of(const FrameJob& job) {
  const VideoInfo& video = job.media.video.value();
  return video.width * video.height;
}

int decoders_for(const std::vector<FrameJob>& jobs, int cores, c10::Device device) {
  const int largest = pixels_of(*std::ranges::max_element(jobs, {}, pixels_of));
  const int most = device.is_cpu() ? std::clamp(kMaxPixelsAtOnce / largest, 1, kMaxDecodersForCpu) : kMaxDecodersForGpu;
  return std::min({static_cast<int>(jobs.size()), 2 * cores, most});
}

/// Encodes a batch. A failure goes to the decoder that waits for it.
using Batch = std::packaged_task<void()>;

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
        heads_(heads),
        placed_heads_(heads ? std::optional(heads->on(encoder.compute().device)) : std::nullopt),
        options_(options),
        batching_(frame_batching(encoder.compute())),
        decoders_(decoders_for(jobs_, cores_, encoder.compute().device)),
        limit_(batching_.frames, "frame", "lower frames.patches"),
        queue_(2 * static_cast<size_t>(batching_.threads)),
        progress_("Analysing " + counted(std::ssize(jobs_), "file"), total_samples(jobs_, options.rate()),
                  RunStep::kPictures) {}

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
        file = analyze(job);
      } catch (const Error& error) {
        if (!job.on_error) throw;
        job.on_error(error);
      }
      if (file) job.on_finished(*file);
    }
  }

  FrameFeatures analyze(const FrameJob& job) {
    const VideoInfo& video = job.media.video.value();
    const ImageSize size = fit_to_patches({video.width, video.height}, options_.patches, encoder_.patch_pixels());
    if (is_skimmed(job.media, options_)) {
      const int key_frame_threads = std::clamp(kMaxPixelsAtOnce / decoders_ / pixels_of(job), 1, cores_);
      const SkimOptions skimming{size, encoder_.patch_pixels(), key_frame_threads, decoder_threads(cores_, decoders_),
                                 [this](const at::Tensor& pixels) { return tokens_of(pixels); }};
      if (std::optional<FrameFeatures> skimmed = skim(job.media, skimming, heads_, progress_)) return *skimmed;
    }
    FrameFeatures features;
    read_with_cpu_fallback(decoding_gpu(job), [&](std::optional<int> gpu) {
      features = analyze_every_sample(job, size, gpu);
      return features.damage.empty();
    });
    return features;
  }

  /// Has an encoding thread call `work`. Throws if the pass has been stopped.
  template <class Work>
  auto queue(Work work) {
    std::packaged_task<std::invoke_result_t<Work>()> task(std::move(work));
    auto result = task.get_future();
    if (!queue_.push(Batch(std::move(task)))) throw Interrupted();
    return result;
  }

  at::Tensor tokens_of(const at::Tensor& pixels) {
    std::vector<std::future<at::Tensor>> queued;
    for (const at::Tensor& part : pixels.split(batching_.frames)) {
      queued.push_back(queue([this, staged = staged_for(encoder_.compute().device, part)] {
        return encode_frames(encoder_, staged, limit_);
      }));
    }
    std::vector<at::Tensor> tokens(queued.size());
    std::ranges::transform(queued, tokens.begin(), [](std::future<at::Tensor>& part) { return part.get(); });
    return at::cat(tokens);
  }

  FrameFeatures analyze_every_sample(const FrameJob& job, ImageSize size, std::optional<int> gpu) {
    const MediaInfo& media = job.media;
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
      queued.push_back(queue([this, pixels = staged_for(encoder_.compute().device, at::stack(frames))]() mutable {
        FrameFeatures features = describe_frames(encoder_, placed_heads_, std::exchange(pixels, {}), limit_);
        progress_.advance(features.size());
        return features;
      }));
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
    const bool large = pixels_of(job) >= 1280 * 720;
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
  const std::optional<PeopleHeads>& heads_;
  const std::optional<PeopleHeads> placed_heads_;  ///< On the encoder's device.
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
