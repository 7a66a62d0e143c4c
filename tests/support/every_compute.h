#pragma once

#include <ATen/ATen.h>
#include <gtest/gtest.h>

#include "nn/compute.h"

namespace sav::testing {

/// Runs a test on each device in each precision. Instantiate it with kEveryCompute and compute_name.
class EveryCompute : public ::testing::TestWithParam<Compute> {
 protected:
  void SetUp() override {
    if (GetParam().device.is_cuda() && !cuda_available()) GTEST_SKIP() << "there is no CUDA GPU";
    if (GetParam().device.is_mps() && !mps_available()) GTEST_SKIP() << "there is no Apple GPU";
    if (GetParam().int16 && !cpu_has_avx2()) GTEST_SKIP() << "this CPU has no AVX2";
  }

  /// Every row points the same way as its fp32 reference, as nearly as the precision allows.
  static void expect_alike(const at::Tensor& actual, const at::Tensor& reference) {
    ASSERT_EQ(actual.sizes(), reference.sizes());
    const at::Tensor cosine = at::cosine_similarity(actual.to(at::kCPU, at::kFloat), reference.to(at::kFloat), -1);
    EXPECT_GE(cosine.min().item<double>(), GetParam().dtype == at::kFloat ? 0.9999 : 0.995);
  }
};

inline const auto kEveryCompute = ::testing::Values(Compute{at::kCPU, at::kFloat}, Compute{at::kCPU, at::kBFloat16},
                                                    Compute{at::kCPU, at::kFloat, /*int16=*/true},
                                                    Compute{at::kCUDA, at::kFloat}, Compute{at::kCUDA, at::kBFloat16},
                                                    Compute{at::kMPS, at::kFloat}, Compute{at::kMPS, at::kBFloat16});

inline std::string compute_name(const ::testing::TestParamInfo<Compute>& info) {
  return info.param.device.str() + "_" + std::string(info.param.precision());
}

}  // namespace sav::testing
