#include "models/video_classifier.h"

#include <future>

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "support/every_compute.h"

namespace sav {
namespace {

using VideoClassifierOn = testing::EveryCompute;
INSTANTIATE_TEST_SUITE_P(, VideoClassifierOn, testing::kEveryCompute, testing::compute_name);

/// A Slow-R50 of 8 channels with one block in each stage, and its head.
Weights small_video_classifier() {
  constexpr int64_t kWidth = 8;
  at::manual_seed(2);
  TensorMap tensors{{"video.head.weight", at::randn({1, kWidth}) * 2}, {"video.head.bias", at::zeros({1})}};
  const auto add = [&](const std::string& convolution, const std::string& norm, int64_t inputs) {
    tensors["video.encoder." + convolution + ".weight"] =
        at::randn({kWidth, inputs, 1, 3, 3}) / std::sqrt(9.0 * inputs);
    for (const char* part : {".weight", ".running_var"}) tensors["video.encoder." + norm + part] = at::ones({kWidth});
    for (const char* part : {".bias", ".running_mean"}) tensors["video.encoder." + norm + part] = at::zeros({kWidth});
  };
  add("blocks.0.conv", "blocks.0.norm", 3);
  for (int stage = 1; stage <= 4; ++stage) {
    const std::string block = fmt::format("blocks.{}.res_blocks.0.", stage);
    add(block + "branch1_conv", block + "branch1_norm", kWidth);
    for (const char letter : {'a', 'b', 'c'}) {
      add(fmt::format("{}branch2.conv_{}", block, letter), fmt::format("{}branch2.norm_{}", block, letter), kWidth);
    }
  }
  return {"generated", tensors};
}

TEST_P(VideoClassifierOn, ManyThreadsWithMoreClipsThanABatchGetWhatTheCpuGives) {
  const Weights weights = small_video_classifier();
  const VideoClassifier model(weights, GetParam());
  const at::Tensor clips =
      (at::rand({37, 1, 1, 1, 3}) * at::rand({37, SlowR50::kFrames, 32, 32, 3}) * 255).to(at::kByte);
  const at::Tensor expected = VideoClassifier(weights, {}).logits(clips).sigmoid();
  std::vector<std::future<std::vector<float>>> threads(4);
  for (auto& thread : threads) thread = std::async(std::launch::async, [&] { return model.p_ego(clips); });
  for (auto& thread : threads) {
    EXPECT_TRUE(at::allclose(at::tensor(thread.get()), expected, 0, GetParam().dtype == at::kFloat ? 2e-3 : 0.04));
  }
  EXPECT_GT((expected.max() - expected.min()).item<float>(), 0.05);
}

}  // namespace
}  // namespace sav
