#include "encoders/whisper/alignment.h"

#include <algorithm>
#include <limits>

#include <ATen/ATen.h>

#include "nn/values.h"

namespace sav {
namespace {

/// Along the last dimension. Passes of a bubble sort over shifted views are far faster than sorting each neighbourhood.
at::Tensor median_of_seven(const at::Tensor& values) {
  constexpr int64_t kReach = 3;
  if (values.size(-1) <= kReach) return values;
  std::vector<at::Tensor> rest =
      at::reflection_pad1d(values, {kReach, kReach}).unfold(-1, 2 * kReach + 1, 1).unbind(-1);
  for (int64_t pass = 0; pass < kReach; ++pass) {
    at::Tensor greatest = rest.back();
    rest.pop_back();
    for (at::Tensor& other : rest) {
      at::Tensor lesser = at::minimum(other, greatest);
      greatest = at::maximum(other, greatest);
      other = std::move(lesser);
    }
  }
  at::Tensor median = rest.front();
  for (size_t i = 1; i < rest.size(); ++i) median = at::maximum(median, rest[i]);
  return median;
}

}  // namespace

std::vector<int64_t> align_tokens(const at::Tensor& attention) {
  const int64_t tokens = attention.size(1), positions = attention.size(2);
  const at::Tensor centred = attention - attention.mean(1, /*keepdim=*/true);
  const at::Tensor deviation = centred.square().mean(1, /*keepdim=*/true).sqrt_().clamp_min_(1e-20);
  // Each score becomes the sum of the best path from the first corner to it.
  std::vector<float> scores = to_values(median_of_seven(centred / deviation).mean(0));
  const auto score = [&](int64_t token, int64_t position) {
    return token < 0 || position < 0 ? -std::numeric_limits<float>::infinity() : scores[token * positions + position];
  };
  for (int64_t token = 0; token < tokens; ++token) {
    for (int64_t position = token == 0 ? 1 : 0; position < positions; ++position) {
      scores[token * positions + position] +=
          std::max({score(token - 1, position - 1), score(token - 1, position), score(token, position - 1)});
    }
  }
  std::vector<int64_t> reached(tokens);
  for (int64_t token = tokens - 1, position = positions - 1; token > 0 && position > 0;) {
    const float both = score(token - 1, position - 1), earlier_token = score(token - 1, position),
                earlier_position = score(token, position - 1);
    if (earlier_position >= std::max(both, earlier_token)) {
      --position;
      continue;
    }
    reached[token--] = position;
    if (both > earlier_token) --position;
  }
  return reached;
}

}  // namespace sav
