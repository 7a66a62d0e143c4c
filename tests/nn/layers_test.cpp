#include <gmock/gmock.h>

#include "nn/frozen_linear.h"
#include "nn/keyed_dropout.h"
#include "nn/transformer.h"
#include "support/every_compute.h"

namespace sav {
namespace {

using LayersOn = testing::EveryCompute;
INSTANTIATE_TEST_SUITE_P(, LayersOn, testing::kEveryCompute, testing::compute_name);

TEST_P(LayersOn, FrozenLinearEqualsThePlainOperators) {
  at::manual_seed(0);
  const at::Tensor weight = at::randn({40, 24}) / 5;
  const at::Tensor bias = at::randn({40});
  const at::Tensor input = at::randn({3, 7, 24});
  const at::Tensor other = at::randn({3, 7, 40});
  const auto placed = [](const at::Tensor& tensor) { return tensor.to(GetParam().device, GetParam().dtype); };
  const FrozenLinear layer(weight, bias, GetParam());
  const at::Tensor plain = at::linear(input, weight, bias);
  expect_alike(layer(placed(input)), plain);
  expect_alike(layer.gelu(placed(input)), at::gelu(plain));
  expect_alike(layer.silu(placed(input)), at::silu(plain));
  expect_alike(layer.add(placed(input), placed(other)), plain + other);
  expect_alike(layer.multiply(placed(input), placed(other)), plain * other);
  expect_alike(FrozenLinear(weight, std::nullopt, GetParam())(placed(input)), at::linear(input, weight));
}

TEST(FrozenLinear, GoesThroughOneDnnOnACpu) {
  if (!at::hasMKLDNN()) GTEST_SKIP() << "this LibTorch has no oneDNN";
  EXPECT_TRUE(FrozenLinear(at::ones({8, 8}), std::nullopt, choose_compute("cpu", std::nullopt)).packed());
}

TEST_P(LayersOn, AttentionEqualsItsFormulaAtAnySize) {
  at::manual_seed(0);
  constexpr int64_t kHeads = 3;
  for (const int64_t tokens : {1, 2, 7, 32, 33, 145, 257}) {
    // With the second spread, most weights underflow.
    for (const auto& [head_width, spread] : {std::pair(16, 1.0), {64, 1.0}, {64, 10.0}, {12, 1.0}}) {
      const at::Tensor input = (spread * at::randn({2, tokens, 3 * kHeads * head_width})).to(GetParam().dtype);
      const at::Tensor qkv = input.to(at::kDouble).unflatten(2, {3, kHeads, -1}).permute({2, 0, 3, 1, 4});
      const at::Tensor weights = (qkv[0].matmul(qkv[1].mT()) / std::sqrt(head_width)).softmax(-1);
      const at::Tensor actual = self_attention(input.to(GetParam().device), kHeads, /*causal=*/false).cpu();
      EXPECT_LT((actual - weights.matmul(qkv[2]).transpose(1, 2).flatten(2)).abs().max().item<double>(),
                spread * (GetParam().dtype == at::kFloat ? 3e-4 : 0.03))
          << tokens << " tokens, " << head_width << " wide";
    }
  }
}

TEST(KeyedDropout, DropsAtItsRateAndIndependentlyAtEachPlace) {
  at::manual_seed(0);
  const KeyedDropout dropout(0.25, 2, 64, at::kCPU);
  const at::Tensor ones = at::ones({4000, 64}), dropout_keys = at::randint(int64_t{1} << 32, {4000}, at::kLong);
  const at::Tensor first = dropout(ones, dropout_keys, 0);
  EXPECT_NEAR(first.mean().item<double>(), 1, 0.01);
  EXPECT_LT((first.eq(0).to(at::kFloat).mean(0) - 0.25).abs().max().item<double>(), 0.03);
  EXPECT_NEAR((first.eq(0) & dropout(ones, dropout_keys, 1).eq(0)).to(at::kFloat).mean().item<double>(), 0.25 * 0.25,
              0.005);
  EXPECT_TRUE(dropout(ones.slice(0, 7, 9), dropout_keys.slice(0, 7, 9), 0).equal(first.slice(0, 7, 9)));
  EXPECT_TRUE(dropout(ones, {}, 0).equal(ones));
}

}  // namespace
}  // namespace sav
