#include "encoders/text_encoder.h"

#include <algorithm>
#include <numeric>

namespace sav {
namespace {

/// Enough rows to reach the matrix kernels' full speed, and few enough for neighbours to be of nearly one length.
constexpr size_t kCpuBatchTokens = 512;
constexpr size_t kGpuBatchTokens = 8192;

}  // namespace

void encode_sequences(const Llama& encoder, const std::vector<std::vector<int64_t>>& sequences,
                      const SequenceEncoded& on_encoded) {
  std::vector<size_t> order(sequences.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::greater{}, [&](size_t i) { return sequences[i].size(); });

  const size_t budget = encoder.compute().device.is_cpu() ? kCpuBatchTokens : kGpuBatchTokens;
  for (size_t first = 0; first < order.size();) {
    const size_t longest = std::max<size_t>(sequences[order[first]].size(), 1);
    const size_t count = std::clamp<size_t>(budget / longest, 1, order.size() - first);
    std::vector<std::vector<int64_t>> batch;
    batch.reserve(count);
    for (size_t i = 0; i < count; ++i) batch.push_back(sequences[order[first + i]]);
    for (const at::Tensor& states : encoder.states(batch)) on_encoded(order[first++], states);
  }
}

}  // namespace sav
