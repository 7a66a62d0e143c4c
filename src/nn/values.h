#pragma once

#include <utility>
#include <vector>

#include <ATen/core/Tensor.h>

namespace sav {

/// A tensor's elements in row order, for code that is free of tensors.
template <class T = float>
std::vector<T> to_values(const at::Tensor& tensor) {
  const at::Tensor dense = tensor.detach().cpu().to(c10::CppTypeToScalarType<T>::value).contiguous();
  return {dense.const_data_ptr<T>(), dense.const_data_ptr<T>() + dense.numel()};
}

/// Each row at length 1, in fp32.
inline at::Tensor unit_rows(const at::Tensor& rows) {
  const at::Tensor wide = rows.to(at::kFloat);
  return wide / wide.norm(2, -1, /*keepdim=*/true).clamp_min(1e-12);
}

/// The deviation and the mean of each column, to standardise by. A feature that hardly varies in these rows may well
/// vary elsewhere, so no deviation is far below the others.
inline std::pair<at::Tensor, at::Tensor> feature_statistics(const at::Tensor& rows) {
  const at::Tensor wide = rows.to(at::kFloat), deviation = wide.std(0, /*unbiased=*/false);
  return {deviation.clamp_min(deviation.mean().div(4).add(1e-3)), wide.mean(0)};
}

}  // namespace sav
