#pragma once

#include <memory>
#include <vector>

#include "encoders/model_config.h"
#include "nn/compute.h"
#include "nn/weights.h"

namespace sav {

/// A frozen network that turns pictures into patch tokens. Safe from several threads.
class FrameEncoder {
 public:
  virtual ~FrameEncoder() = default;

  [[nodiscard]] virtual const Compute& compute() const = 0;
  /// The side of a square patch.
  [[nodiscard]] virtual int patch_pixels() const = 0;
  /// `pixels` [batch, height, width, 3] is RGB in bytes, on any device, with sides that are whole patches.
  /// Gives the last layer after its norm, [batch, 1 + patches, width], with [CLS] first, on the model's device.
  [[nodiscard]] virtual at::Tensor tokens(const at::Tensor& pixels) const = 0;
};

/// A frozen network that turns token ids into states. Safe from several threads.
class TextEncoder {
 public:
  virtual ~TextEncoder() = default;

  [[nodiscard]] virtual const Compute& compute() const = 0;
  [[nodiscard]] virtual int64_t width() const = 0;
  /// The last layer after its norm: a [tokens, width] fp32 tensor on the CPU for each sequence. They run as one batch.
  [[nodiscard]] virtual std::vector<at::Tensor> states(const std::vector<std::vector<int64_t>>& sequences) const = 0;
};

template <class Encoder>
using EncoderLoader = std::unique_ptr<Encoder> (*)(const ModelConfig&, const Weights&, const Compute&);

// Each picks the architecture by the config's model_type, and refuses an unknown one before any weights are fetched.
EncoderLoader<FrameEncoder> frame_encoder_for(const ModelConfig& config);
EncoderLoader<TextEncoder> text_encoder_for(const ModelConfig& config);

}  // namespace sav
