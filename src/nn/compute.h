#pragma once

#include <string>
#include <string_view>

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

/// `device` is auto, cpu, cuda or cuda:N. `precision` is auto, fp32 or bf16; auto is bf16 where the hardware has it.
Compute choose_compute(const std::string& device, const std::string& precision);

bool cuda_available();

/// Elsewhere bf16 is emulated, and slower than fp32.
bool cpu_has_bf16();

/// The threads that LibTorch may use: the physical cores, or OMP_NUM_THREADS.
int cpu_threads();

/// While it lives each operator runs on its caller's thread, for callers that work on several batches at once.
class SerialOperators {
 public:
  SerialOperators();
  ~SerialOperators();
  SerialOperators(const SerialOperators&) = delete;
  SerialOperators& operator=(const SerialOperators&) = delete;

  /// Each worker thread calls this before its first operator.
  static void join();

 private:
  int threads_before_;
};

}  // namespace sav
