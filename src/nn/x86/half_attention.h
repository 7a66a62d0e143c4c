#pragma once

#include <ATen/core/Tensor.h>

namespace sav {

/// Attention of one scaled query a head, [batch, heads, head width], among keys and values in fp16,
/// [batch, heads, length, head width]. Gives [batch, width] in fp32. Its time goes to reading memory, which fp16
/// halves. It needs cpu_has_avx2(), and a head width in eights.
at::Tensor attend_among_halves(const at::Tensor& query, const at::Tensor& keys, const at::Tensor& values);

}  // namespace sav
