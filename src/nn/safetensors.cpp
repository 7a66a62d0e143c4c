#include "nn/safetensors.h"

#include <algorithm>
#include <array>
#include <bit>

#include <ATen/ATen.h>
#include <fmt/format.h>

namespace sav {
namespace {

using NamedType = std::pair<std::string_view, at::ScalarType>;
constexpr std::array<NamedType, 10> kTypes{{{"F64", at::kDouble},
                                            {"F32", at::kFloat},
                                            {"F16", at::kHalf},
                                            {"BF16", at::kBFloat16},
                                            {"I64", at::kLong},
                                            {"I32", at::kInt},
                                            {"I16", at::kShort},
                                            {"I8", at::kChar},
                                            {"U8", at::kByte},
                                            {"BOOL", at::kBool}}};

at::Tensor to_tensor(const Array& array) {
  const at::ScalarType type = std::ranges::find(kTypes, array.dtype, &NamedType::first)->second;
  if (std::bit_cast<uintptr_t>(array.bytes.data()) % c10::elementSize(type) == 0) {
    const auto keep_alive = [owner = array.owner](void*) {};
    return at::from_blob(const_cast<char*>(array.bytes.data()), array.shape, keep_alive, at::dtype(type));
  }
  at::Tensor aligned = at::empty(array.shape, type);
  std::ranges::copy(array.bytes, static_cast<char*>(aligned.data_ptr()));
  return aligned;
}

}  // namespace

TensorMap to_tensors(const ArrayFile& file) {
  TensorMap tensors;
  for (const auto& [name, array] : file.arrays) tensors[name] = to_tensor(array);
  return tensors;
}

ArrayFile to_arrays(const TensorMap& tensors) {
  ArrayFile file;
  for (const auto& [name, tensor] : tensors) {
    const auto* const type = std::ranges::find(kTypes, tensor.scalar_type(), &NamedType::second);
    if (type == kTypes.end()) throw std::logic_error(fmt::format("safetensors cannot hold the type of {}", name));
    const auto dense = std::make_shared<const at::Tensor>(tensor.detach().cpu().contiguous());
    const std::string_view bytes(static_cast<const char*>(dense->const_data_ptr()), dense->nbytes());
    file.arrays[name] = {std::string(type->first), tensor.sizes().vec(), bytes, dense};
  }
  return file;
}

}  // namespace sav
