#include <ATen/ATen.h>
#include <gmock/gmock.h>

#include "distributed/nccl_group.h"
#include "nn/compute.h"
#include "sav/error.h"

namespace sav {
namespace {

using namespace std::chrono_literals;

class Nccl : public ::testing::Test {
 protected:
  void SetUp() override {
    if (!cuda_available()) GTEST_SKIP() << "there is no CUDA GPU";
  }
};

TEST_F(Nccl, TheSumOverOneRankIsItsOwn) {
  Ranks alone;
  const at::Tensor values = at::randn({1000}), on_gpu = values.to(at::kCUDA);
  NcclGroup group(alone, on_gpu.device(), 60s);
  group.sum(on_gpu);
  group.close();
  EXPECT_TRUE(on_gpu.cpu().equal(values));
}

TEST_F(Nccl, ARankThatNeverComesEndsInATimeout) {
  struct FirstOfTwo : Ranks {
    FirstOfTwo() { place(0, 2, 0, 2); }
  } ranks;
  EXPECT_THROW(NcclGroup(ranks, {at::kCUDA, 0}, 3s), SystemError);
}

}  // namespace
}  // namespace sav
