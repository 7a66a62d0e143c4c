#include "nn/x86/int16_layers.h"

#ifdef __x86_64__

#include <cmath>

#include <ATen/ATen.h>

#include "nn/parallel.h"
#include "nn/x86/avx2.h"
#include "nn/x86/int16_product.h"

namespace sav {
namespace {

int64_t parts_of(int64_t whole, int64_t part) { return (whole + part - 1) / part; }

/// So many rows stay in a core's second cache while the panels pass.
int64_t rows_at_once(int64_t rows, int64_t row_bytes) {
  constexpr int64_t kBytes = 256 << 10;
  return parts_of(parts_of(rows, parts_of(rows * row_bytes, kBytes)), Int16Rows::kTile) * Int16Rows::kTile;
}

MatrixView view_of(const at::Tensor& contiguous) {
  const int64_t columns = contiguous.size(-1);
  return {contiguous.const_data_ptr<float>(), contiguous.numel() / columns, columns, columns};
}

/// One head at a time, in buffers that are used again.
class Int16Head {
 public:
  /// `out` has the stride `out_stride`.
  void attend(MatrixView queries, MatrixView keys, MatrixView values, float* out, int64_t out_stride) {
    const int64_t tokens = keys.rows, width = keys.columns;
    keys_.assign(keys);
    floats_.resize(std::max(width, kQueries) * tokens);
    for (int64_t token = 0; token < tokens; ++token) {
      for (int64_t i = 0; i < width; ++i) floats_[i * tokens + token] = values.values[token * values.stride + i];
    }
    values_.assign({floats_.data(), width, tokens, tokens});
    for (int64_t first = 0; first < tokens; first += kQueries) {
      const int64_t count = std::min(kQueries, tokens - first);
      queries_.assign(queries.slice(first, count));
      multiply(queries_, keys_, 0, keys_.count(), {floats_.data(), tokens});
      std::array<float, kQueries> sums{};
      for (int64_t row = 0; row < count; ++row)
        sums[row] = avx2::exponentiate(&floats_[row * tokens], tokens, 1 / std::sqrt(static_cast<float>(width)));
      weights_.assign({floats_.data(), count, tokens, tokens});
      for (int64_t row = 0; row < count; ++row) weights_.scales[row] /= sums[row];
      multiply(weights_, values_, 0, values_.count(), {out + first * out_stride, out_stride});
    }
  }

 private:
  static constexpr int64_t kQueries = 24;

  Int16Rows queries_, weights_;
  Int16Panels keys_, values_;
  std::vector<float> floats_;  ///< The transposed values, and then the scores.
};

}  // namespace

std::shared_ptr<const Int16Panels> pack_int16(const at::Tensor& weight) {
  auto panels = std::make_shared<Int16Panels>();
  panels->assign(view_of(weight.to(at::kFloat).contiguous()));
  return panels;
}

at::Tensor int16_linear(const at::Tensor& input, const Int16Panels& weight, const std::optional<at::Tensor>& bias,
                        AfterProduct after, const at::Tensor& other) {
  TORCH_CHECK(parts_of(input.size(-1), 2) == weight.depth, "the input does not fit the layer");
  std::vector<int64_t> shape = input.sizes().vec();
  shape.back() = weight.rows;
  at::Tensor out = input.new_empty(shape);
  if (out.numel() == 0) return out;
  const at::Tensor dense = input.contiguous(), operand = other.defined() ? other.expand_as(out).contiguous() : other;
  const MatrixView matrix = view_of(dense);
  const int64_t block = rows_at_once(matrix.rows, 2 * matrix.columns);
  // Threads share out the blocks of rows, and within a block its panels.
  in_parallel(parts_of(matrix.rows, block) * weight.count(), 4, [&](int64_t begin, int64_t end) {
    thread_local Int16Rows rows;
    for (int64_t index = begin / weight.count(); index * weight.count() < end; ++index) {
      const int64_t top = index * block, passed = index * weight.count();
      rows.assign(matrix.slice(top, std::min(block, matrix.rows - top)));
      multiply(rows, weight, std::max<int64_t>(begin - passed, 0), std::min(end - passed, weight.count()),
               {out.data_ptr<float>() + top * weight.rows, weight.rows, bias ? bias->const_data_ptr<float>() : nullptr,
                after, operand.defined() ? operand.const_data_ptr<float>() + top * weight.rows : nullptr});
    }
  });
  return out;
}

at::Tensor int16_attention(const at::Tensor& query_key_value, int64_t heads) {
  const at::Tensor dense = query_key_value.contiguous();
  const int64_t tokens = dense.size(1), width = dense.size(2) / 3, head_width = width / heads;
  at::Tensor out = dense.new_empty({dense.size(0), tokens, width});
  in_parallel(out.size(0) * heads, 1, [&](int64_t begin, int64_t end) {
    Int16Head head;
    for (int64_t index = begin; index < end; ++index) {
      const int64_t first_token = index / heads * tokens, column = index % heads * head_width;
      const auto part = [&](int64_t which) {
        return MatrixView{dense.const_data_ptr<float>() + (3 * first_token + which) * width + column, tokens,
                          head_width, 3 * width};
      };
      head.attend(part(0), part(1), part(2), out.data_ptr<float>() + first_token * width + column, width);
    }
  });
  return out;
}

}  // namespace sav

#endif
