#pragma once

// Matrix products in 16-bit integers, which AVX2 takes 1.6 times as fast as fp32. Each row is scaled to a length of
// 32767. No sum can then overflow, by the Cauchy-Schwarz inequality, and a large value costs the others no more than it
// must. The error is a tenth of bf16's.

#include <array>
#include <cstdint>
#include <vector>

#include "nn/after_product.h"

namespace sav {

/// Some rows of a matrix in fp32.
struct MatrixView {
  const float* values;
  int64_t rows, columns, stride;

  [[nodiscard]] MatrixView slice(int64_t first, int64_t count) const {
    return {values + first * stride, count, columns, stride};
  }
};

/// The left side of a product. A word holds two neighbouring columns.
struct Int16Rows {
  static constexpr int kTile = 6;  ///< So many are multiplied at once. Times two vectors, they fill 12 of 16 registers.

  std::vector<int32_t> words;
  std::vector<float> scales;  ///< By row: what one stands for.
  int64_t stride = 0;         ///< In words.

  void assign(MatrixView matrix);
};

/// The right side of a product, in panels of 16 rows, each of which gives 16 columns of the result.
struct Int16Panels {
  static constexpr int64_t kRows = 16;
  /// The same word of each of a panel's rows.
  struct alignas(64) Line {
    std::array<int32_t, kRows> words;
  };

  std::vector<Line> lines;
  std::vector<float> scales;
  int64_t rows = 0, depth = 0;  ///< The depth is in words.

  void assign(MatrixView matrix);
  [[nodiscard]] int64_t count() const { return (rows + kRows - 1) / kRows; }
};

struct ProductOutput {
  float* values;
  int64_t stride;
  const float* bias = nullptr;
  AfterProduct after = AfterProduct::kNothing;
  const float* other = nullptr;  ///< What is added or multiplied, with the same stride.
};

/// The columns of `left` times the transpose of `right` that the panels from `first` up to `last` give.
void multiply(const Int16Rows& left, const Int16Panels& right, int64_t first, int64_t last, const ProductOutput& out);

}  // namespace sav
