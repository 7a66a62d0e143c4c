#pragma once

// Unmasked attention over a picture's few hundred tokens, on x86-64. Without AMX, LibTorch's own kernel reaches a
// quarter of the speed of the linear layers around it.

#include <ATen/core/Tensor.h>

namespace sav {

/// Whether this processor can run it on this input, and has nothing faster.
bool suits_avx512_attention(const at::Tensor& query_key_value, int64_t heads);

/// As self_attention().
at::Tensor avx512_attention(const at::Tensor& query_key_value, int64_t heads);

}  // namespace sav
