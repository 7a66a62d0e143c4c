#include "nn/compute.h"

#include <charconv>

#include <ATen/ATen.h>
#include <ATen/CPUGeneratorImpl.h>
#include <ATen/Parallel.h>

#include "core/cuda_driver.h"
#include "core/fail.h"
#include "core/platform.h"

namespace sav {
namespace {

c10::Device choose_device(const std::string& name) {
  if (name == "cpu") return c10::kCPU;
  if (name == "auto") return cuda_available() ? c10::Device(c10::kCUDA, 0) : c10::Device(c10::kCPU);
  if (name == "mps") {
    if (!mps_available()) fail("`device` mps needs a Mac with Apple silicon; use `device` cpu");
    return {c10::kMPS, 0};
  }
  unsigned index = 0;
  if (name != "cuda") {
    constexpr std::string_view kPrefix = "cuda:";
    const char* const end = name.data() + name.size();
    if (!name.starts_with(kPrefix) ||
        std::from_chars(name.data() + kPrefix.size(), end, index) != std::from_chars_result{end, std::errc{}}) {
      fail("`device` {} is unknown; use auto, cpu, cuda, cuda:N or mps", name);
    }
  }
  if (!cuda_available()) {
    fail("`device` {}: {}; use `device` cpu", name,
         at::hasCUDA() ? "no CUDA GPU was found" : "there is no CUDA GPU, or this build's LibTorch is for CPUs only");
  }
  if (index >= at::getNumGPUs()) fail("`device` {}: the last GPU here is cuda:{}", name, at::getNumGPUs() - 1);
  return {c10::kCUDA, static_cast<c10::DeviceIndex>(index)};
}

Precision fastest_on(c10::Device device) {
  if (device.is_cuda())
    return gpu_has_bf16(visible_gpus().at(device.index()).major_capability) ? Precision::kBf16 : Precision::kFp32;
  if (device.is_mps()) return Precision::kFp32;
  if (cpu_has_bf16()) return Precision::kBf16;
  // AVX-512 multiplies as many floats at once as AVX2 does integers.
  if (cpu_has_avx2() && !cpu_has_avx512()) return Precision::kInt16;
  return Precision::kFp32;
}

}  // namespace

Compute choose_compute(const std::string& device, std::optional<Precision> precision) {
  const c10::Device chosen = choose_device(device);
  if (!precision) precision = fastest_on(chosen);
  if (precision == Precision::kInt16 && !(chosen.is_cpu() && cpu_has_avx2()))
    fail("the precision int16 needs a CPU with AVX2, and cannot run on {} here; use auto", chosen.str());
  return {chosen, precision == Precision::kBf16 ? c10::kBFloat16 : c10::kFloat, precision == Precision::kInt16};
}

bool cuda_available() { return at::hasCUDA() && at::getNumGPUs() > 0; }

bool mps_available() { return at::hasMPS(); }

int cpu_threads() { return at::get_num_threads(); }

void run_operators_on_this_thread() {
  // at::set_num_threads() is for the whole process, so this asks the runtimes that LibTorch loaded, which keep a count
  // for each thread. LibTorch sets that count when a thread first asks for it, which must come before.
  at::get_num_threads();
  for (const char* setter : {"omp_set_num_threads", "MKL_Set_Num_Threads_Local"}) {
    if (void* const address = find_symbol(setter)) reinterpret_cast<void (*)(int)>(address)(1);
  }
}

at::Generator seeded_generator(uint64_t seed) { return at::detail::createCPUGenerator(seed); }

}  // namespace sav
