
#include <thread>

#include <gmock/gmock.h>

#include "nn/frozen_linear.h"
#include "nn/keyed_dropout.h"
#include "nn/parallel.h"
#include "nn/transformer.h"
#include "nn/x86/half_attention.h"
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

TEST(FrozenLinear, InInt16ErrsByATinyShareOfTheLengthsAtAnySizeAndScale) {
  if (!cpu_has_avx2()) GTEST_SKIP() << "this CPU has no AVX2";
  at::manual_seed(0);
  const Compute int16 = choose_compute("cpu", Precision::kInt16);
  for (const auto& [rows, inputs, outputs] : {std::array{1, 1, 1}, {5, 17, 33}, {13, 588, 9}, {301, 1536, 40}}) {
    at::Tensor input = at::randn({rows, inputs}) * at::logspace(-8, 8, rows).unsqueeze(1);
    input.select(1, 0).slice(0, 0, rows, 2) *= 1000;
    at::Tensor weight = at::randn({outputs, inputs});
    weight[0] = input[-1];  // Parallel rows give the largest sum.
    weight[outputs / 2] *= outputs == 1 ? 1 : 0;
    const FrozenLinear layer(weight, std::nullopt, int16);
    const at::Tensor result = layer(input), exact = at::linear(input.to(at::kDouble), weight.to(at::kDouble));
    const at::Tensor lengths = at::outer(input.to(at::kDouble).norm(2, 1), weight.to(at::kDouble).norm(2, 1));
    EXPECT_TRUE((result - exact).abs().le(6e-5 * lengths).all().item<bool>()) << inputs;
    EXPECT_TRUE(layer(input[-1]).equal(result[-1])) << "a row's result depends on its batch";
  }
  const at::Tensor range = at::linspace(-200, 200, 40001).unsqueeze(1);
  const FrozenLinear same(at::ones({1, 1}), std::nullopt, int16);
  EXPECT_TRUE(same.gelu(range).allclose(at::gelu(range), 1e-5, 1e-5));
  EXPECT_TRUE(same.silu(range).allclose(at::silu(range), 1e-5, 1e-5));
  EXPECT_TRUE(same(at::full({1, 1}, NAN)).isnan().item<bool>());
}

TEST(FrozenLinear, GoesThroughOneDnnOnACpu) {
  if (!cpu_has_avx2()) GTEST_SKIP() << "this CPU has no AVX2";
  if (!at::hasMKLDNN()) GTEST_SKIP() << "this LibTorch has no oneDNN";
  EXPECT_TRUE(FrozenLinear(at::ones({8, 8}), std::nullopt, Compute{}).uses_one_dnn());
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
      // In int16, a score errs by a share of the product of the lengths of its query and key.
      const double tolerance = GetParam().int16 ? 1e-3 * spread * spread : GetParam().dtype == at::kFloat ? 3e-4 : 0.03;
      const at::Tensor actual =
          self_attention(input.to(GetParam().device), kHeads, /*causal=*/false, GetParam().int16).cpu();
      EXPECT_LT((actual - weights.matmul(qkv[2]).transpose(1, 2).flatten(2)).abs().max().item<double>(),
                spread * tolerance)
          << tokens << " tokens, " << head_width << " wide";
    }
  }
}

TEST(HalfAttention, EqualsItsFormulaOnAPartOfACache) {
  if (!cpu_has_avx2()) GTEST_SKIP() << "this CPU has no AVX2";
  at::manual_seed(0);
  for (const auto& [length, width] : {std::pair{1, 8}, {13, 64}, {1500, 72}}) {
    const at::Tensor query = at::randn({2, 3, width}) / 2;
    const at::Tensor cache = at::randn({2, 4, 3, length + 5, width}, at::kHalf).narrow(1, 0, 2).narrow(3, 0, length);
    const at::Tensor weights = query.unsqueeze(2).matmul(cache[0].to(at::kFloat).mT()).softmax(-1);
    EXPECT_TRUE(attend_among_halves(query, cache[0], cache[1])
                    .allclose(weights.matmul(cache[1].to(at::kFloat)).flatten(1), 0, 1e-4));
  }
}

TEST(InParallel, GivesEachNumberOnceAndUsesSeveralThreads) {
  std::vector<std::vector<std::thread::id>> takers(1000);
  in_parallel(std::ssize(takers), 1, [&](int64_t begin, int64_t end) {
    for (int64_t i = begin; i < end; ++i) takers[i].push_back(std::this_thread::get_id());
  });
  ASSERT_THAT(takers, ::testing::Each(::testing::SizeIs(1)));
  EXPECT_EQ(takers.front() != takers.back(), cpu_threads() > 1);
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
