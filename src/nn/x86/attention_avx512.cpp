#include "nn/x86/attention_avx512.h"

#ifdef __x86_64__

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>
#include <numbers>
#include <vector>

#include <ATen/ATen.h>
#include <ATen/cpu/Utils.h>
#include <immintrin.h>

#include "nn/compute.h"
#include "nn/parallel.h"

#define SAV_AVX512 gnu::target("avx512f,avx512bf16")

// GCC takes the intrinsics' deliberately undefined operands for mistakes.
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wuninitialized"
#ifndef __clang__
#pragma GCC diagnostic ignored "-Wmaybe-uninitialized"
#endif

namespace sav {
namespace {

// Each vector lane is one query, so that the softmax needs no sums across lanes. Both products are taken over 32-bit
// words, which hold one fp32 or two bf16.

constexpr int kLanes = 16;
constexpr int kBlockQueries = 2 * kLanes;
constexpr int kTileRows = 8;  ///< Times two vectors: 16 accumulators, which hide the latency of a multiply-add.

/// A word for each query of a block.
struct alignas(64) QueryRow {
  std::array<float, kBlockQueries> words;
};

/// out[row] = the sum over i of left[row * row_stride + i * depth_stride] * right[i]. `rows` is whole tiles.
template <bool Pairs>
[[SAV_AVX512]] void multiply_tiles(const float* left, int64_t row_stride, int64_t depth_stride, const QueryRow* right,
                                   int64_t rows, int64_t depth, QueryRow* out) {
  for (int64_t first = 0; first < rows; first += kTileRows) {
    __m512 sums[kTileRows][2] = {};
    const float* column = left + first * row_stride;
    for (int64_t i = 0; i < depth; ++i, column += depth_stride) {
#pragma GCC unroll 16
      for (int cell = 0; cell < 2 * kTileRows; ++cell) {
        __m512& sum = sums[cell / 2][cell % 2];
        const __m512 factor = _mm512_set1_ps(column[cell / 2 * row_stride]);
        const __m512 lanes = _mm512_load_ps(&right[i].words[cell % 2 * kLanes]);
        if constexpr (Pairs) {
          sum = _mm512_dpbf16_ps(sum, (__m512bh)factor, (__m512bh)lanes);
        } else {
          sum = _mm512_fmadd_ps(factor, lanes, sum);
        }
      }
    }
#pragma GCC unroll 16
    for (int cell = 0; cell < 2 * kTileRows; ++cell) {
      _mm512_store_ps(&out[first + cell / 2].words[cell % 2 * kLanes], sums[cell / 2][cell % 2]);
    }
  }
}

/// 2^x, to three parts in a million.
[[SAV_AVX512]] inline __m512 power_of_two(__m512 exponent) {
  const __m512 whole = _mm512_roundscale_ps(exponent, _MM_FROUND_TO_NEAREST_INT);
  const __m512 x = (exponent - whole) * std::numbers::ln2_v<float>;
  __m512 series = _mm512_set1_ps(1.F / 120);
#pragma GCC unroll 5
  for (const float term : {1.F / 24, 1.F / 6, 1.F / 2, 1.F, 1.F}) {
    series = _mm512_fmadd_ps(series, x, _mm512_set1_ps(term));
  }
  return _mm512_scalef_ps(series, whole);
}

/// Each lane rounded to bf16, in the upper half of its word.
[[SAV_AVX512]] inline __m512i to_upper_bf16(__m512 values) {
  return _mm512_and_si512(_mm512_add_epi32(_mm512_castps_si512(values), _mm512_set1_epi32(0x8000)),
                          _mm512_set1_epi32(~0xFFFF));
}

[[SAV_AVX512]] inline __m512 to_bf16_pairs(__m512 first, __m512 second) {
  return _mm512_castsi512_ps(_mm512_or_si512(_mm512_srli_epi32(to_upper_bf16(first), 16), to_upper_bf16(second)));
}

/// Turns the scores of `keys` rows into words of softmax weights, in place, and gives one over each query's sum.
template <bool Pairs>
[[SAV_AVX512]] QueryRow weigh_scores(QueryRow* rows, int64_t keys, float scale) {
  // Smaller weights would be subnormal, which is slow.
  const __m512 lowest_exponent = _mm512_set1_ps(-100);
  QueryRow reciprocals;
  for (int lane = 0; lane < kBlockQueries; lane += kLanes) {
    __m512 top = _mm512_load_ps(&rows[0].words[lane]);
    for (int64_t key = 1; key < keys; ++key) top = _mm512_max_ps(top, _mm512_load_ps(&rows[key].words[lane]));
    __m512 sum = _mm512_setzero_ps();
    __m512 before = sum;
    for (int64_t key = 0; key < keys; ++key) {
      const __m512 weight =
          power_of_two(_mm512_max_ps(lowest_exponent, (_mm512_load_ps(&rows[key].words[lane]) - top) * scale));
      sum += weight;
      if (!Pairs) {
        _mm512_store_ps(&rows[key].words[lane], weight);
      } else if (key % 2 == 1 || key + 1 == keys) {
        // After an odd number of keys, the last pair's second weight meets values of zero.
        _mm512_store_ps(&rows[key / 2].words[lane], to_bf16_pairs(key % 2 == 1 ? before : weight, weight));
      }
      before = weight;
    }
    _mm512_store_ps(&reciprocals.words[lane], 1.F / sum);
  }
  return reciprocals;
}

/// Scales the rows and turns them into words, in place.
template <bool Pairs>
[[SAV_AVX512]] void scale_rows(QueryRow* rows, int64_t words, const QueryRow& factors) {
  for (int lane = 0; lane < kBlockQueries; lane += kLanes) {
    const __m512 factor = _mm512_load_ps(&factors.words[lane]);
    for (int64_t word = 0; word < words; ++word) {
      __m512 scaled = _mm512_load_ps(&rows[Pairs ? 2 * word : word].words[lane]) * factor;
      if (Pairs) scaled = to_bf16_pairs(scaled, _mm512_load_ps(&rows[2 * word + 1].words[lane]) * factor);
      _mm512_store_ps(&rows[word].words[lane], scaled);
    }
  }
}

/// Moves a word for each of `count` rows and `words` columns, between strides that are in words.
void move_words(const void* from, int64_t from_row, int64_t from_column, void* to, int64_t to_row, int64_t to_column,
                int64_t count, int64_t words) {
  for (int64_t row = 0; row < count; ++row) {
    const auto* source = static_cast<const std::byte*>(from) + row * from_row * sizeof(float);
    auto* target = static_cast<std::byte*>(to) + row * to_row * sizeof(float);
#pragma GCC unroll 4
    for (int64_t word = 0; word < words; ++word) {
      std::memcpy(target + word * to_column * sizeof(float), source + word * from_column * sizeof(float),
                  sizeof(float));
    }
  }
}

/// Puts a row of bf16 into the lower halves of `words`, or beside them into the upper halves.
[[SAV_AVX512]] void pair_up(const at::BFloat16* row, int64_t count, bool upper, float* words) {
  for (int64_t i = 0; i < count; i += kLanes) {
    const __m512i wide = _mm512_cvtepu16_epi32(_mm256_loadu_si256(reinterpret_cast<const __m256i*>(row + i)));
    _mm512_storeu_si512(words + i,
                        upper ? _mm512_or_si512(_mm512_loadu_si512(words + i), _mm512_slli_epi32(wide, 16)) : wide);
  }
}

/// One head at a time, in buffers that stay in the core's cache.
template <class Element>
class HeadAttention {
 public:
  HeadAttention(int64_t tokens, int64_t width, int64_t head_width)
      : tokens_(tokens),
        width_(width),
        head_width_(head_width),
        head_words_(head_width / kPerWord),
        token_words_((tokens + kPerWord - 1) / kPerWord),
        tiled_tokens_((tokens + kTileRows - 1) / kTileRows * kTileRows),
        keys_(tiled_tokens_ * head_words_),
        values_(token_words_ * head_width),
        queries_(head_words_),
        scores_(tiled_tokens_),
        mixed_(head_width) {}

  /// Both point at the head's first column.
  void run(const Element* query_key_value, Element* out) {
    copy_keys_and_values(query_key_value + width_, query_key_value + 2 * width_);
    const float scale = std::numbers::log2e_v<float> / std::sqrt(static_cast<float>(head_width_));
    for (int64_t first = 0; first < tokens_; first += kBlockQueries) {
      const int64_t count = std::min<int64_t>(kBlockQueries, tokens_ - first);
      move_words(query_key_value + first * 3 * width_, 3 * width_ / kPerWord, 1, queries_.data(), 1, kBlockQueries,
                 count, head_words_);
      multiply_tiles<kPairs>(keys_.data(), head_words_, 1, queries_.data(), tiled_tokens_, head_words_, scores_.data());
      const QueryRow reciprocals = weigh_scores<kPairs>(scores_.data(), tokens_, scale);
      multiply_tiles<kPairs>(values_.data(), 1, head_width_, scores_.data(), head_width_, token_words_, mixed_.data());
      scale_rows<kPairs>(mixed_.data(), head_words_, reciprocals);
      move_words(mixed_.data(), 1, kBlockQueries, out + first * width_, width_ / kPerWord, 1, count, head_words_);
    }
  }

 private:
  static constexpr bool kPairs = sizeof(Element) == 2;
  static constexpr int kPerWord = kPairs ? 2 : 1;

  /// A word of the keys holds neighbouring columns, and one of the values holds neighbouring tokens.
  void copy_keys_and_values(const Element* key, const Element* value) {
    for (int64_t token = 0; token < tokens_; ++token, key += 3 * width_, value += 3 * width_) {
      std::memcpy(&keys_[token * head_words_], key, head_width_ * sizeof(Element));
      if constexpr (kPairs) {
        pair_up(value, head_width_, token % 2 == 1, &values_[token / 2 * head_width_]);
      } else {
        std::copy_n(value, head_width_, &values_[token * head_width_]);
      }
    }
  }

  const int64_t tokens_, width_, head_width_, head_words_, token_words_, tiled_tokens_;
  std::vector<float> keys_, values_;
  std::vector<QueryRow> queries_, scores_, mixed_;
};

template <class Element>
void attend_heads(const at::Tensor& query_key_value, int64_t heads, const at::Tensor& out) {
  const int64_t tokens = out.size(1);
  const int64_t width = out.size(2);
  const Element* const input = query_key_value.const_data_ptr<Element>();
  Element* const output = out.data_ptr<Element>();
  in_parallel(out.size(0) * heads, 1, [&](int64_t begin, int64_t end) {
    HeadAttention<Element> attention(tokens, width, width / heads);
    for (int64_t index = begin; index < end; ++index) {
      const int64_t first_token = index / heads * tokens;
      const int64_t column = index % heads * (width / heads);
      attention.run(input + first_token * 3 * width + column, output + first_token * width + column);
    }
  });
}

}  // namespace

bool suits_avx512_attention(const at::Tensor& query_key_value, int64_t heads) {
  if (!query_key_value.is_cpu() || !query_key_value.is_contiguous()) return false;
  if (query_key_value.size(2) % (3 * heads * kLanes) != 0) return false;
  if (query_key_value.scalar_type() == at::kFloat) return cpu_has_avx512();
  return query_key_value.scalar_type() == at::kBFloat16 && cpu_has_bf16() && !at::cpu::is_amx_tile_supported();
}

at::Tensor avx512_attention(const at::Tensor& query_key_value, int64_t heads) {
  at::Tensor out =
      query_key_value.new_empty({query_key_value.size(0), query_key_value.size(1), query_key_value.size(2) / 3});
  (out.scalar_type() == at::kFloat ? attend_heads<float> : attend_heads<at::BFloat16>)(query_key_value, heads, out);
  return out;
}

}  // namespace sav

#pragma GCC diagnostic pop

#endif
