// conda-forge builds whisper.cpp for the oldest x86-64 CPUs, so it converts each half-precision number by table
// look-up. These two functions take the place of its namesakes when the program is loaded; see docs/transcription.md.

#include <cstddef>
#include <cstdint>

#include <dlfcn.h>
#include <immintrin.h>

namespace {

using Half = uint16_t;

bool has_half_vectors() {
  static const bool supported = __builtin_cpu_supports("x86-64-v3");
  return supported;
}

template <class Function>
Function* original(const char* name) {
  return reinterpret_cast<Function*>(dlsym(RTLD_NEXT, name));
}

[[gnu::target("avx2,fma,f16c")]] inline __m256 widen(const Half* values) {
  return _mm256_cvtph_ps(_mm_loadu_si128(reinterpret_cast<const __m128i*>(values)));
}

[[gnu::target("avx2,fma,f16c")]] float dot(const Half* x, const Half* y, int count) {
  // Four sums hide the latency of the additions.
  __m256 a{}, b{}, c{}, d{};
  int i = 0;
  for (; i + 32 <= count; i += 32) {
    a = _mm256_fmadd_ps(widen(x + i), widen(y + i), a);
    b = _mm256_fmadd_ps(widen(x + i + 8), widen(y + i + 8), b);
    c = _mm256_fmadd_ps(widen(x + i + 16), widen(y + i + 16), c);
    d = _mm256_fmadd_ps(widen(x + i + 24), widen(y + i + 24), d);
  }
  for (; i + 8 <= count; i += 8) a = _mm256_fmadd_ps(widen(x + i), widen(y + i), a);
  const __m256 lanes = (a + b) + (c + d);
  __m128 sums = _mm256_castps256_ps128(lanes) + _mm256_extractf128_ps(lanes, 1);
  sums += _mm_movehl_ps(sums, sums);
  float sum = sums[0] + sums[1];
  for (; i < count; ++i) sum += _cvtsh_ss(x[i]) * _cvtsh_ss(y[i]);
  return sum;
}

[[gnu::target("avx2,fma,f16c")]] void narrow(const float* values, Half* halves, int64_t count) {
  int64_t i = 0;
  for (; i + 8 <= count; i += 8) {
    _mm_storeu_si128(reinterpret_cast<__m128i*>(halves + i), _mm256_cvtps_ph(_mm256_loadu_ps(values + i), 0));
  }
  for (; i < count; ++i) halves[i] = _cvtss_sh(values[i], 0);
}

}  // namespace

extern "C" void ggml_vec_dot_f16(int count, float* sum, size_t sum_stride, Half* x, size_t x_stride, Half* y,
                                 size_t y_stride, int rows) {
  if (has_half_vectors()) {
    *sum = dot(x, y, count);
    return;
  }
  static auto* const portable = original<decltype(ggml_vec_dot_f16)>("ggml_vec_dot_f16");
  portable(count, sum, sum_stride, x, x_stride, y, y_stride, rows);
}

extern "C" void ggml_cpu_fp32_to_fp16(const float* values, Half* halves, int64_t count) {
  if (has_half_vectors()) {
    narrow(values, halves, count);
    return;
  }
  static auto* const portable = original<decltype(ggml_cpu_fp32_to_fp16)>("ggml_cpu_fp32_to_fp16");
  portable(values, halves, count);
}
