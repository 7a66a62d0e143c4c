#pragma once

#include <string>

#include "nn/compute.h"
#include "nn/weights.h"

namespace sav {

/// The slow branch of SlowFast, a 3D ResNet-50, from weights in the layout of pytorchvideo. It can be fine-tuned. Batch
/// norms keep their stored statistics, so a clip's result never depends on its batch mates.
class SlowR50 {
 public:
  static constexpr int kFrames = 8;

  /// The widths and depths are those of the weights.
  SlowR50(const Weights& weights, const Compute& compute);

  [[nodiscard]] int64_t width() const { return width_; }
  /// In fp32, by their names in the weights.
  [[nodiscard]] const TensorMap& parameters() const { return parameters_; }
  [[nodiscard]] const TensorMap& statistics() const { return statistics_; }

  /// `pixels` [clips, frames, height, width, 3] is RGB in bytes, on any device. Gives the mean of the last stage,
  /// [clips, width()], in fp32 on the model's device.
  [[nodiscard]] at::Tensor features(const at::Tensor& pixels) const;

 private:
  /// A convolution and its batch norm.
  struct Layer {
    at::Tensor kernel, scale, shift, mean, variance;
    int64_t stride = 1;  ///< In space; there is none in time.

    [[nodiscard]] int64_t outputs() const { return kernel.size(0); }
  };
  struct Block {
    Layer a, b, c;
    std::optional<Layer> shortcut;
  };

  Layer load_layer(const Weights& weights, const std::string& convolution, const std::string& norm, int64_t inputs,
                   int64_t stride);
  [[nodiscard]] at::Tensor apply(const Layer& layer, const at::Tensor& input) const;

  Compute compute_;
  TensorMap parameters_, statistics_;
  Layer stem_;
  std::vector<Block> blocks_;
  int64_t width_;
};

}  // namespace sav
