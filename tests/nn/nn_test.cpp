#include <future>

#include "core/cuda_driver.h"
#include "core/files.h"
#include "nn/batch_limit.h"
#include "nn/weights.h"
#include "support/every_compute.h"
#include "support/matchers.h"
#include "support/scratch.h"

namespace sav {
namespace {

using testing::fails_with;
using testing::Scratch;

TEST(Compute, UnknownChoicesAreNamed) {
  for (const char* device : {"gpu", "cuda:", "cuda:x", "cuda:-1", "cuda:1x", "cuda:999"}) {
    EXPECT_THAT([&] { choose_compute(device, std::nullopt); }, fails_with(device));
  }
}

TEST(Compute, CudaWithoutAGpuSaysWhatToDo) {
  if (cuda_available()) GTEST_SKIP() << "there is a CUDA GPU";
  EXPECT_THAT([] { choose_compute("cuda", std::nullopt); }, fails_with("no CUDA GPU", "`device` cpu"));
}

TEST(Compute, TheDriverListsLibTorchsGpusAndTheirCapabilityChoosesThePrecision) {
  if (!cuda_available()) GTEST_SKIP() << "there is no CUDA GPU";
  ASSERT_EQ(visible_gpus().size(), at::getNumGPUs());
  const GpuInfo& first = visible_gpus().front();
  EXPECT_NE(first.id, GpuId{});
  EXPECT_GE(first.major_capability, 5);
  EXPECT_EQ(choose_compute("cuda", std::nullopt).precision(), first.major_capability >= 8 ? "bf16" : "fp32");
}

TEST(Compute, AWorkerWithOneThreadLeavesTheOthersAsTheyWere) {
  const int before = cpu_threads();
  if (before == 1) GTEST_SKIP() << "LibTorch has one thread here";
  const auto on_new_thread = [](const std::function<void()>& first) {
    return std::async(std::launch::async,
                      [&] {
                        first();
                        return cpu_threads();
                      })
        .get();
  };
  EXPECT_EQ(on_new_thread(run_operators_on_this_thread), 1);
  EXPECT_EQ(on_new_thread([] {}), before);
  EXPECT_EQ(cpu_threads(), before);
}

TEST(BatchLimit, HalvesUntilTheWorkFitsAndStaysThere) {
  BatchLimit limit(100, "frame", "lower frames.patches");
  std::vector<int64_t> tried;
  const auto with_room_for = [&](int64_t room) {
    limit.fit([&](int64_t most) { TORCH_CHECK_WITH(OutOfMemoryError, tried.emplace_back(most) <= room, "full"); });
  };
  with_room_for(30);
  with_room_for(100);
  EXPECT_THAT(tried, ::testing::ElementsAre(100, 50, 25, 25));
  EXPECT_THAT([&] { with_room_for(0); }, ::testing::ThrowsMessage<SystemError>(::testing::HasSubstr("frames.patches")));
}

TEST(Safetensors, KeepsEveryTypeAndShape) {
  const Scratch scratch;
  const TensorMap written{{"odd bytes", at::arange(3, at::kByte)},
                          {"transposed", at::randn({2, 3}).t()},
                          {"half", at::randn({5}).to(at::kBFloat16)},
                          {"scalar", at::scalar_tensor(7, at::kLong)},
                          {"none", at::zeros({0, 4})}};
  write_array_file(scratch / "a.safetensors", to_arrays(written));
  const TensorMap read = read_safetensors(scratch / "a.safetensors");
  ASSERT_EQ(read.size(), written.size());
  for (const auto& [name, tensor] : written) EXPECT_TRUE(read.at(name).equal(tensor)) << name;
}

TEST(Safetensors, EveryTruncationIsRefused) {
  const Scratch scratch;
  write_array_file(scratch / "a", to_arrays({{"x", at::ones({4})}}));
  const MappedFile file(scratch / "a");
  for (size_t size = 0; size < file.bytes().size(); ++size) {
    EXPECT_THAT([&] { parse_array_file(file.bytes().substr(0, size), "cut"); }, fails_with("cut", "not a whole"));
  }
}

TEST(Safetensors, AHeaderThatLiesIsRefused) {
  for (const std::string shape : {"[5]", "[-1,-4]", "[4611686018427387908]", "\"4\""}) {
    const std::string header = R"({"x":{"dtype":"F32","data_offsets":[0,16],"shape":)" + shape + "}}";
    const std::string bytes = static_cast<char>(header.size()) + std::string(7, 0) + header + std::string(16, 0);
    EXPECT_THAT([&] { parse_array_file(bytes, "lie"); }, fails_with("lie")) << shape;
  }
}

TEST(Safetensors, TensorsAtAnyAddressAreReadEvenIfEmpty) {
  std::string header = R"({"none":{"dtype":"I16","data_offsets":[0,0],"shape":[0,3]},)"
                       R"("one":{"dtype":"I16","data_offsets":[0,2],"shape":[1]}})";
  for (int padding = 0; padding < 2; ++padding, header += ' ') {
    const std::string bytes = static_cast<char>(header.size()) + std::string(7, 0) + header + "\x01\x02";
    const TensorMap tensors = to_tensors(parse_array_file(bytes, "odd"));
    EXPECT_EQ(tensors.at("none").sizes(), at::IntArrayRef({0, 3}));
    EXPECT_EQ(tensors.at("one").item<int>(), 0x0201);
  }
}

TEST(Weights, JoinsShardsAndNamesWhatIsWrong) {
  const Scratch scratch;
  write_array_file(scratch / "1.safetensors", to_arrays({{"block.a", at::ones({2})}}));
  write_array_file(scratch / "2.safetensors", to_arrays({{"block.b", at::ones({3})}}));
  const Weights block = Weights::read("model", {scratch / "1.safetensors", scratch / "2.safetensors"}) / "block";
  EXPECT_EQ(block.get("a", {2}).numel() + block.get("b", {-1}).numel(), 5);
  EXPECT_THAT([&] { return block.get("c", {2}); }, fails_with("model", "block.c"));
  EXPECT_THAT([&] { return block.get("a", {9}); }, fails_with("block.a", "[2]", "[9]"));
}

}  // namespace
}  // namespace sav
