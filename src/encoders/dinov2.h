#pragma once

#include <map>
#include <mutex>
#include <vector>

#include "encoders/encoder.h"
#include "nn/transformer.h"

namespace sav {

/// The frozen DINOv2 vision transformer, from weights in the layout of transformers.
class Dinov2 : public FrameEncoder {
 public:
  Dinov2(const ModelConfig& config, const Weights& weights, const Compute& compute);

  [[nodiscard]] const Compute& compute() const override { return compute_; }
  [[nodiscard]] int patch_pixels() const override { return static_cast<int>(patch_pixels_); }
  [[nodiscard]] at::Tensor tokens(const at::Tensor& pixels) const override;

 private:
  [[nodiscard]] TransformerBlock load_block(const Weights& weights) const;
  [[nodiscard]] at::Tensor embed(const at::Tensor& pixels) const;
  [[nodiscard]] at::Tensor patch_positions(int64_t rows, int64_t columns) const;

  Compute compute_;
  int64_t width_, heads_, patch_pixels_;
  double epsilon_;
  FrozenLinear patch_embedding_;
  at::Tensor pixel_shift_, pixel_scale_;  ///< [patch pixels² * 3], fp32.
  at::Tensor class_token_;                ///< [1, 1, width], its position included.
  at::Tensor trained_positions_;          ///< [1, width, side, side], fp32, on the CPU.
  std::vector<TransformerBlock> blocks_;
  Norm final_norm_;

  mutable std::mutex positions_mutex_;
  mutable std::map<std::pair<int64_t, int64_t>, at::Tensor> positions_by_grid_;
};

}  // namespace sav
