#include "nn/x86/half_attention.h"

#ifdef __x86_64__

#include <vector>

#include <ATen/ATen.h>

#include "nn/parallel.h"
#include "nn/x86/avx2.h"

namespace sav {
namespace {

[[SAV_AVX2]] inline __m256 load_halves(const at::Half* values) {
  return _mm256_cvtph_ps(_mm_loadu_si128(reinterpret_cast<const __m128i*>(values)));
}

/// Writes `Vectors` vectors of the weighted sum of the values, times `factor`.
template <int Vectors>
[[SAV_AVX2]] void mix_values(const std::vector<float>& weights, const at::Half* values, int64_t stride, float factor,
                             float* out) {
  __m256 sums[Vectors] = {};
  for (const float weight : weights) {
#pragma GCC unroll 8
    for (int i = 0; i < Vectors; ++i) sums[i] += weight * load_halves(values + i * avx2::kLanes);
    values += stride;
  }
#pragma GCC unroll 8
  for (int i = 0; i < Vectors; ++i) _mm256_storeu_ps(out + i * avx2::kLanes, sums[i] * factor);
}

[[SAV_AVX2]] void attend_head(const float* query, const at::Half* keys, const at::Half* values, int64_t width,
                              std::vector<float>& scores, float* out) {
  for (float& score : scores) {
    __m256 sums = _mm256_setzero_ps();
#pragma GCC unroll 8
    for (int64_t i = 0; i < width; i += avx2::kLanes) sums += _mm256_loadu_ps(query + i) * load_halves(keys + i);
    score = avx2::sum_of(sums);
    keys += width;
  }
  const float factor = 1 / avx2::exponentiate(scores.data(), std::ssize(scores), 1);
  int64_t i = 0;
  for (; i + 8 * avx2::kLanes <= width; i += 8 * avx2::kLanes)
    mix_values<8>(scores, values + i, width, factor, out + i);
  for (; i < width; i += avx2::kLanes) mix_values<1>(scores, values + i, width, factor, out + i);
}

}  // namespace

at::Tensor attend_among_halves(const at::Tensor& query, const at::Tensor& keys, const at::Tensor& values) {
  const int64_t heads = query.size(1), width = query.size(2);
  TORCH_CHECK(width % avx2::kLanes == 0 && keys.stride(2) == width && keys.strides() == values.strides());
  const at::Tensor queries = query.to(at::kFloat).contiguous();
  at::Tensor out = queries.new_empty({query.size(0), heads * width});
  in_parallel(query.size(0) * heads, 1, [&](int64_t begin, int64_t end) {
    std::vector<float> scores(keys.size(2));
    for (int64_t i = begin; i < end; ++i) {
      const int64_t place = i / heads * keys.stride(0) + i % heads * keys.stride(1);
      attend_head(queries.const_data_ptr<float>() + i * width, keys.const_data_ptr<at::Half>() + place,
                  values.const_data_ptr<at::Half>() + place, width, scores, out.data_ptr<float>() + i * width);
    }
  });
  return out;
}

}  // namespace sav

#endif
