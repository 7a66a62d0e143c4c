#include "nn/compute.h"

#include <charconv>

#include <ATen/ATen.h>
#include <ATen/Parallel.h>

#include "core/fail.h"

namespace sav {
namespace {

c10::Device choose_device(const std::string& name) {
  if (name == "cpu") return c10::kCPU;
  if (name == "auto") return cuda_available() ? c10::Device(c10::kCUDA, 0) : c10::Device(c10::kCPU);
  unsigned index = 0;
  if (name != "cuda") {
    constexpr std::string_view kPrefix = "cuda:";
    const char* const end = name.data() + name.size();
    if (!name.starts_with(kPrefix) ||
        std::from_chars(name.data() + kPrefix.size(), end, index) != std::from_chars_result{end, std::errc{}}) {
      fail("--device {} is unknown; use auto, cpu, cuda or cuda:N", name);
    }
  }
  if (!cuda_available()) {
    fail("--device {}: {}; use --device cpu", name,
         at::hasCUDA() ? "no CUDA GPU was found" : "there is no CUDA GPU, or this build's LibTorch is for CPUs only");
  }
  if (index >= at::getNumGPUs()) fail("--device {}: the last GPU here is cuda:{}", name, at::getNumGPUs() - 1);
  return {c10::kCUDA, static_cast<c10::DeviceIndex>(index)};
}

}  // namespace

Compute choose_compute(const std::string& device, const std::string& precision) {
  if (precision != "auto" && precision != "fp32" && precision != "bf16") {
    fail("precision '{}' is unknown; use auto, fp32 or bf16", precision);
  }
  const c10::Device chosen = choose_device(device);
  const bool half = precision == "auto" ? chosen.is_cuda() || cpu_has_bf16() : precision == "bf16";
  return {chosen, half ? c10::kBFloat16 : c10::kFloat};
}

bool cuda_available() { return at::hasCUDA() && at::getNumGPUs() > 0; }

bool cpu_has_bf16() {
#ifdef __x86_64__
  return __builtin_cpu_supports("avx512bf16") != 0;
#else
  return false;
#endif
}

int cpu_threads() { return at::get_num_threads(); }

SerialOperators::SerialOperators() : threads_before_(at::get_num_threads()) { at::set_num_threads(1); }

SerialOperators::~SerialOperators() { at::set_num_threads(threads_before_); }

void SerialOperators::join() { at::init_num_threads(); }

}  // namespace sav
