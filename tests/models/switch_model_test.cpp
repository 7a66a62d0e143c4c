#include "models/switch_model.h"

#include <gmock/gmock.h>

#include "support/every_compute.h"
#include "support/random_videos.h"
#include "train/adamw.h"

namespace sav {
namespace {

using namespace std::chrono_literals;

using SwitchModelOn = testing::EveryCompute;
INSTANTIATE_TEST_SUITE_P(, SwitchModelOn, testing::kEveryCompute, testing::compute_name);

SwitchShape small_shape() { return {6, 4, SampleOptions{}.time_rows(), 32, 2, 2, 64, true, 1}; }

LabelledShoot small_video() {
  return testing::labelled_video(testing::random_video(30s, {{9s, 12s}, {14s, 15s}}),
                                 {{{0s, 10s}, 0}, {{10s, 30s}, 1}});
}

TEST_P(SwitchModelOn, PaddingAndBatchMatesChangeNothing) {
  at::manual_seed(1);
  const SwitchModel reference(small_shape(), {}, /*seed=*/1);
  TensorMap stored;
  reference.store(stored);
  const SwitchModel model(Weights("stored", stored), small_shape(), GetParam());
  const LabelledShoot labelled = small_video();
  const SampleOptions options;
  std::vector<ViewQuery> queries;
  for (const Time time : {0s, 1s, 5s, 11s, 20s}) queries.push_back(labelled.query({time}, options.memory()));

  const std::vector<float> together = model.p_ego(labelled.analyzed, queries, options);
  for (size_t i = 0; i < queries.size(); ++i) {
    const float alone = reference.p_ego(labelled.analyzed, {&queries[i], 1}, options).front();
    EXPECT_NEAR(together[i], alone, GetParam().dtype == at::kFloat ? 1e-5 : 0.01);
  }
  EXPECT_GT(std::ranges::max(together) - std::ranges::min(together), 0.02);
}

TEST(SwitchModel, ItsWeightsFollowItsSeedAndLeaveTheGlobalGeneratorAlone) {
  const auto weights = [](uint64_t seed) {
    return SwitchModel(small_shape(), {}, seed).parameters().at("head.0.weight");
  };
  at::manual_seed(7);
  const at::Tensor expected = at::rand({3});
  at::manual_seed(7);
  EXPECT_TRUE(weights(1).equal(weights(1)));
  EXPECT_FALSE(weights(1).equal(weights(2)));
  EXPECT_TRUE(at::rand({3}).equal(expected));
}

TEST_P(SwitchModelOn, LearnsABatchByHeart) {
  at::manual_seed(1);
  const SwitchModel model(small_shape(), GetParam(), /*seed=*/1);
  const LabelledShoot labelled = small_video();
  std::vector<std::vector<Token>> samples;
  for (int i = 1; i <= 8; ++i) samples.push_back(build_sample(labelled.analyzed, labelled.query({i * 3s}, 32s), {}));
  const TensorMap batch = collate(samples);
  const at::Tensor targets = (at::arange(8) % 2).to(GetParam().device);
  AdamW optimizer(model.parameters(), 0);
  for (int step = 0; step < 60; ++step) {
    at::cross_entropy_loss(model.logits(batch), targets).backward();
    optimizer.step(0.003, 1);
  }
  EXPECT_LT(at::cross_entropy_loss(model.logits(batch), targets).item<float>(), 0.05);
}

}  // namespace
}  // namespace sav
