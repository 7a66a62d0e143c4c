#include "core/cuda_driver.h"

#include <dlfcn.h>

namespace sav {
namespace {

/// Every function of the driver gives 0 on success.
template <class... Arguments>
bool call_driver(void* driver, const char* name, Arguments... arguments) {
  void* const address = dlsym(driver, name);
  return address != nullptr && reinterpret_cast<int (*)(Arguments...)>(address)(arguments...) == 0;
}

/// The driver is asked by name, since LibTorch's own answers need a CUDA toolkit to compile.
std::vector<GpuInfo> ask_driver() {
  constexpr int kMajorCapability = 75;  // CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR
  void* const driver = dlopen("libcuda.so.1", RTLD_LAZY);
  int count = 0;
  if (driver == nullptr || !call_driver(driver, "cuInit", 0U) || !call_driver(driver, "cuDeviceGetCount", &count))
    return {};
  std::vector<GpuInfo> gpus(count);
  for (int index = 0; index < count; ++index) {
    int device = 0;
    if (!call_driver(driver, "cuDeviceGet", &device, index) ||
        !call_driver(driver, "cuDeviceGetUuid_v2", gpus[index].id.data(), device) ||
        !call_driver(driver, "cuDeviceGetAttribute", &gpus[index].major_capability, kMajorCapability, device)) {
      return {};
    }
  }
  return gpus;
}

}  // namespace

const std::vector<GpuInfo>& visible_gpus() {
  static const std::vector<GpuInfo> gpus = ask_driver();
  return gpus;
}

}  // namespace sav
