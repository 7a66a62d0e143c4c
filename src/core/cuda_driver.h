#pragma once

#include <array>
#include <vector>

namespace sav {

/// The same in every process, whatever its CUDA_VISIBLE_DEVICES.
using GpuId = std::array<char, 16>;

struct GpuInfo {
  GpuId id{};
  int major_capability = 0;  ///< 7 for a V100 or T4, 8 for an A100.
};

/// The GPUs that this process sees, in CUDA's order. Empty without NVIDIA's driver.
const std::vector<GpuInfo>& visible_gpus();

}  // namespace sav
