#pragma once

// Layers whose products are in int16, for a CPU that cpu_has_avx2(). Inputs and results are in fp32.

#include <memory>
#include <optional>

#include <ATen/core/Tensor.h>

#include "nn/after_product.h"

namespace sav {

struct Int16Panels;

/// `weight` is [out, in].
std::shared_ptr<const Int16Panels> pack_int16(const at::Tensor& weight);

/// [..., in] to [..., out]. `other` is as large as the result, if `after` needs it.
at::Tensor int16_linear(const at::Tensor& input, const Int16Panels& weight, const std::optional<at::Tensor>& bias,
                        AfterProduct after, const at::Tensor& other);

/// As self_attention() without a mask.
at::Tensor int16_attention(const at::Tensor& query_key_value, int64_t heads);

}  // namespace sav
