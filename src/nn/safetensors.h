#pragma once

#include <filesystem>
#include <map>
#include <string>

#include <ATen/core/Tensor.h>

#include "core/array_file.h"

namespace sav {

using TensorMap = std::map<std::string, at::Tensor>;

/// Read-only views of the arrays, which keep their owners alive.
TensorMap to_tensors(const ArrayFile& file);

/// Copies a tensor only if it is on a GPU or not contiguous.
ArrayFile to_arrays(const TensorMap& tensors);

inline TensorMap read_safetensors(const std::filesystem::path& path) { return to_tensors(read_array_file(path)); }

}  // namespace sav
