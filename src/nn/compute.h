#pragma once

#include <optional>
#include <string>
#include <string_view>

#include <ATen/core/Generator.h>
#include <c10/core/Device.h>
#include <c10/core/ScalarType.h>

namespace sav {

/// Where, and in which precision, a network runs.
struct Compute {
  c10::Device device = c10::kCPU;
  c10::ScalarType dtype = c10::kFloat;

  /// "fp32" or "bf16".
  [[nodiscard]] std::string_view precision() const { return dtype == c10::kFloat ? "fp32" : "bf16"; }
};

/// `device` is auto, cpu, cuda or cuda:N. Without a `precision`, it is bf16 where the hardware has that.
Compute choose_compute(const std::string& device, std::optional<c10::ScalarType> precision);

bool cuda_available();

/// Below compute capability 8, bf16 is emulated and has no fused attention.
constexpr bool gpu_has_bf16(int major_capability) { return major_capability >= 8; }

/// Whether the CPU has bf16 instructions. Without them bf16 is emulated, and slower than fp32.
bool cpu_has_bf16();

/// The threads that LibTorch may use: the physical cores, or OMP_NUM_THREADS.
int cpu_threads();

/// From now on, operators that this thread calls run on it alone. It is for threads that each work on a batch of their
/// own, and leaves the process's other threads as they were.
void run_operators_on_this_thread();

/// Random numbers that leave LibTorch's global generator alone.
at::Generator seeded_generator(uint64_t seed);

}  // namespace sav
