#pragma once

#include <ATen/ATen.h>

namespace sav {

/// From queries, keys and values side by side, [batch, tokens, 3 * width], to [batch, tokens, width].
inline at::Tensor self_attention(const at::Tensor& query_key_value, int64_t heads, bool causal) {
  // [3, batch, heads, tokens, head width]
  const at::Tensor qkv = query_key_value.unflatten(2, {3, heads, -1}).permute({2, 0, 3, 1, 4});
  return at::scaled_dot_product_attention(qkv[0], qkv[1], qkv[2], /*attn_mask=*/std::nullopt, /*dropout_p=*/0, causal)
      .transpose(1, 2)
      .flatten(2);
}

}  // namespace sav
