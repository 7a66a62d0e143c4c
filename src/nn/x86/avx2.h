#pragma once

// What the AVX2 kernels share. Include it only on x86-64.

#include <algorithm>
#include <cstdint>
#include <numbers>

#include <immintrin.h>

#define SAV_AVX2 gnu::target("avx2,fma,f16c")

namespace sav::avx2 {

inline constexpr int64_t kLanes = 8;

/// Set in the first `count` lanes.
[[SAV_AVX2]] inline __m256i first_lanes(int64_t count) {
  return _mm256_cmpgt_epi32(_mm256_set1_epi32(static_cast<int>(std::min(count, kLanes))),
                            _mm256_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7));
}

/// At most `count` values, and zeros after them.
[[SAV_AVX2]] inline __m256 load(const float* values, int64_t count) {
  return count >= kLanes ? _mm256_loadu_ps(values) : _mm256_maskload_ps(values, first_lanes(count));
}

/// At most `count` values.
[[SAV_AVX2]] inline void store(float* values, int64_t count, __m256 lanes) {
  if (count >= kLanes) return _mm256_storeu_ps(values, lanes);
  _mm256_maskstore_ps(values, first_lanes(count), lanes);
}

[[SAV_AVX2]] inline float sum_of(__m256 lanes) {
  __m128 sums = _mm256_castps256_ps128(lanes) + _mm256_extractf128_ps(lanes, 1);
  sums += _mm_movehl_ps(sums, sums);
  return sums[0] + sums[1];
}

/// 2^x, to three parts in a million. It stops at 2^±100, short of the slow subnormal numbers.
[[SAV_AVX2]] inline __m256 power_of_two(__m256 exponent) {
  exponent = _mm256_min_ps(_mm256_set1_ps(100), _mm256_max_ps(_mm256_set1_ps(-100), exponent));
  const __m256i whole = _mm256_cvtps_epi32(exponent);
  const __m256 x = (exponent - _mm256_cvtepi32_ps(whole)) * std::numbers::ln2_v<float>;
  const __m256 series = ((((x * (1.F / 120) + 1.F / 24) * x + 1.F / 6) * x + 0.5F) * x + 1.F) * x + 1.F;
  return _mm256_castsi256_ps(_mm256_add_epi32(_mm256_castps_si256(series), _mm256_slli_epi32(whole, 23)));
}

/// Replaces each score by e^(scale * (score - the greatest)), and gives their sum.
[[SAV_AVX2]] inline float exponentiate(float* scores, int64_t count, float scale) {
  __m256 tops = _mm256_set1_ps(scores[0]);
  const int64_t whole = count / kLanes * kLanes;
  for (int64_t i = 0; i < whole; i += kLanes) tops = _mm256_max_ps(tops, _mm256_loadu_ps(scores + i));
  float top = tops[0];
  for (int lane = 1; lane < kLanes; ++lane) top = std::max(top, tops[lane]);
  for (int64_t i = whole; i < count; ++i) top = std::max(top, scores[i]);

  __m256 sums = _mm256_setzero_ps();
  for (int64_t i = 0; i < count; i += kLanes) {
    __m256 weights = power_of_two((load(scores + i, count - i) - top) * (scale * std::numbers::log2e_v<float>));
    if (i == whole) weights = _mm256_and_ps(weights, _mm256_castsi256_ps(first_lanes(count - i)));
    store(scores + i, count - i, weights);
    sums += weights;
  }
  return sum_of(sums);
}

}  // namespace sav::avx2
