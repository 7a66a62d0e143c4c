#pragma once

#include <ATen/core/Tensor.h>

namespace sav {

/// Dropout whose mask for a row follows from a number given with that row. A sample therefore trains alike on any
/// device, in any batch and on any number of ranks. A mask is a window into one long random sequence, which is also
/// much cheaper than drawing it.
class KeyedDropout {
 public:
  /// For `places` uses in a network, on rows of up to `width` columns.
  KeyedDropout(double rate, int64_t places, int64_t width, c10::Device device);

  /// `dropout_keys` [rows] holds random whole numbers. If it is undefined, nothing is dropped.
  [[nodiscard]] at::Tensor operator()(const at::Tensor& rows, const at::Tensor& dropout_keys, int64_t place) const;

 private:
  int64_t width_;
  at::Tensor strip_;  ///< 0 or 1 / (1 - rate), in fp32. Undefined for a rate of 0.
};

}  // namespace sav
