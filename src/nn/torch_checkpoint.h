#pragma once

#include <filesystem>

#include "nn/safetensors.h"

namespace sav {

/// The tensors of a file from torch.save, zipped or in the older form. Those in nested dicts get dotted names, and all
/// else is passed over. Nothing in the file is run.
TensorMap read_torch_checkpoint(const std::filesystem::path& path);

}  // namespace sav
