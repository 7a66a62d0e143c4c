#pragma once

#include <optional>
#include <string>
#include <string_view>

#include <ATen/core/Generator.h>
#include <c10/core/Device.h>
#include <c10/core/ScalarType.h>

#include "nn/x86/cpu_features.h"

namespace sav {

/// With int16, only the products of frozen layers are in integers, and all else is in fp32.
enum class Precision { kFp32, kBf16, kInt16 };

/// Where, and in which precision, a network runs.
struct Compute {
  c10::Device device = c10::kCPU;
  c10::ScalarType dtype = c10::kFloat;
  bool int16 = false;  ///< Only on a CPU, with a `dtype` of fp32.

  /// "fp32", "bf16" or "int16".
  [[nodiscard]] std::string_view precision() const { return int16 ? "int16" : dtype == c10::kFloat ? "fp32" : "bf16"; }
};

/// `device` is auto, cpu, cuda, cuda:N or mps. Without a `precision`, it is the fastest that the hardware has.
Compute choose_compute(const std::string& device, std::optional<Precision> precision);

bool cuda_available();

/// Whether LibTorch can use an Apple GPU.
bool mps_available();

/// Below compute capability 8, bf16 is emulated and has no fused attention.
constexpr bool gpu_has_bf16(int major_capability) { return major_capability >= 8; }

/// The threads that LibTorch may use: the physical cores, or OMP_NUM_THREADS.
int cpu_threads();

/// From now on, operators that this thread calls run on it alone. It is for threads that each work on a batch of their
/// own, and leaves the process's other threads as they were.
void run_operators_on_this_thread();

/// Random numbers that leave LibTorch's global generator alone.
at::Generator seeded_generator(uint64_t seed);

}  // namespace sav
