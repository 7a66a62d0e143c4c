#include "encoders/text_batching.h"

#include <algorithm>
#include <atomic>
#include <mutex>
#include <numeric>
#include <span>

#include "core/workers.h"
#include "nn/batch_limit.h"

namespace sav {
namespace {

/// Enough rows to reach the matrix kernels' full speed, and few enough for neighbours to be of nearly one length.
constexpr int64_t kCpuBatchTokens = 256;
constexpr int64_t kGpuBatchTokens = 8192;

class SequenceQueue {
 public:
  SequenceQueue(const TextEncoder& encoder, const std::vector<std::vector<int64_t>>& sequences,
                const SequenceEncoded& on_encoded)
      : encoder_(encoder),
        sequences_(sequences),
        on_encoded_(on_encoded),
        order_(sequences.size()),
        limit_(encoder.compute().device.is_cpu() ? kCpuBatchTokens : kGpuBatchTokens, "token",
               "lower text.max_tokens") {
    std::iota(order_.begin(), order_.end(), 0);
    std::ranges::stable_sort(order_, std::greater{}, [&](size_t i) { return sequences[i].size(); });
    for (std::span<const size_t> left = order_; !left.empty(); left = left.subspan(batches_.back().size())) {
      batches_.push_back(head_of(left, limit_.most()));
    }
  }

  [[nodiscard]] int64_t batches() const { return std::ssize(batches_); }

  /// Any number of threads may share this.
  void drain() {
    for (size_t index = next_++; index < batches_.size(); index = next_++) encode(batches_[index]);
  }

  void abandon() { next_ = batches_.size(); }

 private:
  [[nodiscard]] std::span<const size_t> head_of(std::span<const size_t> indexes, int64_t most_tokens) const {
    const size_t longest = std::max<size_t>(sequences_[indexes.front()].size(), 1);
    return indexes.first(std::clamp<size_t>(most_tokens / longest, 1, indexes.size()));
  }

  void encode(std::span<const size_t> left) {
    while (!left.empty()) {
      std::vector<at::Tensor> encoded;
      limit_.fit([&](int64_t most) {
        std::vector<std::vector<int64_t>> part(head_of(left, most).size());
        for (size_t i = 0; i < part.size(); ++i) part[i] = sequences_[left[i]];
        encoded = encoder_.states(part);
      });
      const std::scoped_lock lock(reporting_);
      for (size_t i = 0; i < encoded.size(); ++i) on_encoded_(left[i], encoded[i]);
      left = left.subspan(encoded.size());
    }
  }

  const TextEncoder& encoder_;
  const std::vector<std::vector<int64_t>>& sequences_;
  const SequenceEncoded& on_encoded_;
  std::vector<size_t> order_;
  BatchLimit limit_;
  std::vector<std::span<const size_t>> batches_;
  std::atomic<size_t> next_ = 0;
  std::mutex reporting_;
};

}  // namespace

void encode_sequences(const TextEncoder& encoder, const std::vector<std::vector<int64_t>>& sequences,
                      const SequenceEncoded& on_encoded) {
  SequenceQueue queue(encoder, sequences, on_encoded);
  const int cores = cpu_threads();
  if (!encoder.compute().device.is_cpu() || queue.batches() < 2 * cores) return queue.drain();
  // With batches enough for each core to have its own, none idles through another's small operators.
  const auto work = [&] {
    run_operators_on_this_thread();
    queue.drain();
  };
  Workers(cores, work, [&] { queue.abandon(); }).finish();
}

}  // namespace sav
