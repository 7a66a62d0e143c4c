#include "nn/x86/int16_product.h"

#ifdef __x86_64__

#include <cmath>

#include "nn/x86/avx2.h"

namespace sav {
namespace {

constexpr float kRowLength = 32767;

/// Writes a whole number of vectors, and gives the row's scale.
[[SAV_AVX2]] float quantise_row(const float* values, int64_t count, int32_t* words) {
  __m256 even = _mm256_setzero_ps(), odd = even;
  for (int64_t i = 0; i < count; i += 2 * avx2::kLanes) {
    const __m256 first = avx2::load(values + i, count - i),
                 second = avx2::load(values + i + avx2::kLanes, count - i - avx2::kLanes);
    even += first * first;
    odd += second * second;
  }
  const float length = std::sqrt(avx2::sum_of(even + odd));
  const float factor = length > 0 ? kRowLength / length : 0;
  for (int64_t i = 0; i < count; i += 2 * avx2::kLanes) {
    const __m256i packed = _mm256_packs_epi32(
        _mm256_cvtps_epi32(avx2::load(values + i, count - i) * factor),
        _mm256_cvtps_epi32(avx2::load(values + i + avx2::kLanes, count - i - avx2::kLanes) * factor));
    _mm256_storeu_si256(reinterpret_cast<__m256i*>(words + i / 2), _mm256_permute4x64_epi64(packed, 0b11'01'10'00));
  }
  return length / kRowLength;
}

/// With erf from Abramowitz and Stegun, 7.1.26.
[[SAV_AVX2]] inline __m256 gelu_of(__m256 x) {
  const __m256 size = _mm256_andnot_ps(_mm256_set1_ps(-0.F), x);
  const __m256 t = 1.F / (size * (0.3275911F / std::numbers::sqrt2_v<float>)+1.F);
  const __m256 series =
      ((((t * 1.061405429F - 1.453152027F) * t + 1.421413741F) * t - 0.284496736F) * t + 0.254829592F) * t;
  return 0.5F * (x + size - size * series * avx2::power_of_two(x * x * (-std::numbers::log2e_v<float> / 2)));
}

/// sums[row] = `Rows` rows of `left` times a panel. Not inlined, since it needs every register.
template <int Rows>
[[SAV_AVX2, gnu::noinline]] void multiply_tile(const int32_t* left, int64_t stride, const Int16Panels::Line* panel,
                                               int64_t depth, Int16Panels::Line* sums) {
  using Words = int32_t __attribute__((vector_size(32)));
  Words cells[Rows][2] = {};
#pragma GCC unroll 2
  for (int64_t i = 0; i < depth; ++i) {
    const auto* const right = reinterpret_cast<const __m256i*>(&panel[i]);
#pragma GCC unroll 12
    for (int cell = 0; cell < 2 * Rows; ++cell)
      cells[cell / 2][cell % 2] +=
          (Words)_mm256_madd_epi16(_mm256_set1_epi32(left[cell / 2 * stride + i]), right[cell % 2]);
  }
#pragma GCC unroll 12
  for (int cell = 0; cell < 2 * Rows; ++cell)
    reinterpret_cast<__m256i*>(&sums[cell / 2])[cell % 2] = (__m256i)cells[cell / 2][cell % 2];
}

template <AfterProduct After>
[[SAV_AVX2]] void multiply_then(const Int16Rows& left, const Int16Panels& right, int64_t first, int64_t last,
                                const ProductOutput& out) {
  constexpr std::array kTiles{multiply_tile<1>, multiply_tile<2>, multiply_tile<3>,
                              multiply_tile<4>, multiply_tile<5>, multiply_tile<Int16Rows::kTile>};
  std::array<Int16Panels::Line, Int16Rows::kTile> sums;
  for (int64_t panel = first; panel < last; ++panel) {
    for (int64_t top = 0; top < std::ssize(left.scales); top += Int16Rows::kTile) {
      const int64_t rows = std::min<int64_t>(Int16Rows::kTile, std::ssize(left.scales) - top);
      kTiles[rows - 1](&left.words[top * left.stride], left.stride, &right.lines[panel * right.depth], right.depth,
                       sums.data());
      for (int64_t half = 0; half < 2; ++half) {
        const int64_t column = panel * Int16Panels::kRows + half * avx2::kLanes, count = right.rows - column;
        if (count <= 0) break;
        const __m256 scales = _mm256_loadu_ps(&right.scales[column]);
        const __m256 bias = out.bias ? avx2::load(out.bias + column, count) : _mm256_setzero_ps();
        for (int64_t row = 0; row < rows; ++row) {
          const int64_t place = (top + row) * out.stride + column;
          const __m256 sum = _mm256_cvtepi32_ps(reinterpret_cast<const __m256i*>(&sums[row])[half]);
          __m256 x = sum * left.scales[top + row] * scales + bias;
          if constexpr (After == AfterProduct::kGelu) x = gelu_of(x);
          if constexpr (After == AfterProduct::kSilu) x /= avx2::power_of_two(x * -std::numbers::log2e_v<float>) + 1.F;
          if constexpr (After == AfterProduct::kMultiply) x *= avx2::load(out.other + place, count);
          if constexpr (After == AfterProduct::kAdd) x += avx2::load(out.other + place, count);
          avx2::store(out.values + place, count, x);
        }
      }
    }
  }
}

}  // namespace

void Int16Rows::assign(MatrixView matrix) {
  // An odd number of cache lines keeps a tile's rows in different sets of the cache.
  constexpr int64_t kLineWords = 16;
  stride = ((matrix.columns + 2 * kLineWords - 1) / (2 * kLineWords) | 1) * kLineWords;
  words.resize(matrix.rows * stride);
  scales.resize(matrix.rows);
  for (int64_t row = 0; row < matrix.rows; ++row)
    scales[row] = quantise_row(matrix.values + row * matrix.stride, matrix.columns, &words[row * stride]);
}

void Int16Panels::assign(MatrixView matrix) {
  rows = matrix.rows;
  depth = (matrix.columns + 1) / 2;
  lines.assign(count() * depth, {});
  scales.assign(count() * kRows, 0);
  Int16Rows part;
  for (int64_t panel = 0; panel < count(); ++panel) {
    part.assign(matrix.slice(panel * kRows, std::min(kRows, rows - panel * kRows)));
    std::ranges::copy(part.scales, &scales[panel * kRows]);
    for (int64_t row = 0; row < std::ssize(part.scales); ++row) {
      for (int64_t i = 0; i < depth; ++i) lines[panel * depth + i].words[row] = part.words[row * part.stride + i];
    }
  }
}

void multiply(const Int16Rows& left, const Int16Panels& right, int64_t first, int64_t last, const ProductOutput& out) {
  using enum AfterProduct;
  constexpr std::array kKernels{multiply_then<kNothing>, multiply_then<kGelu>, multiply_then<kSilu>,
                                multiply_then<kMultiply>, multiply_then<kAdd>};
  kKernels.at(static_cast<size_t>(out.after))(left, right, first, last, out);
}

}  // namespace sav

#endif
