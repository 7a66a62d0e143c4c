#pragma once

#include <vector>

#include <ATen/core/Tensor.h>

namespace sav {

/// The position in the sound at which the attention reaches each token, by dynamic time warping. They never go back.
/// `attention` is [heads, tokens, positions] in fp32, from heads that follow the sound in time.
std::vector<int64_t> align_tokens(const at::Tensor& attention);

}  // namespace sav
