#include "nn/keyed_dropout.h"

#include <vector>

#include <ATen/ATen.h>

#include "core/seeds.h"

namespace sav {
namespace {

constexpr int64_t kDistinctMasks = 1 << 16;

}  // namespace

KeyedDropout::KeyedDropout(double rate, int64_t places, int64_t width, c10::Device device) : width_(width) {
  if (rate == 0) return;
  std::vector<float> strip(kDistinctMasks + places * width);
  for (size_t i = 0; i < strip.size(); ++i) strip[i] = derived_seed(0, i) * 0x1p-64 < rate ? 0 : 1 / (1 - rate);
  strip_ = at::tensor(strip).to(device);
}

at::Tensor KeyedDropout::operator()(const at::Tensor& rows, const at::Tensor& dropout_keys, int64_t place) const {
  if (!strip_.defined() || !dropout_keys.defined()) return rows;
  const at::Tensor masks = strip_.as_strided({kDistinctMasks, rows.size(1)}, {1, 1}, place * width_);
  // index_select() would first copy out all of the overlapping masks.
  const at::Tensor picked = masks.index({dropout_keys.bitwise_and(kDistinctMasks - 1)});
  return rows * picked;
}

}  // namespace sav
