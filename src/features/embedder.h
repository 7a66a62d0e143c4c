#pragma once

#include <span>
#include <string>

#include <ATen/core/Tensor.h>

#include "sav/shoot.h"

namespace sav {

struct CameraTime {
  int camera = 0;
  Time time{};  ///< On the shoot's clock.
  auto operator<=>(const CameraTime&) const = default;
};

/// Embeds frames and sentences in one space, as CLIP does. Results are [count, width] with rows of length 1. It is
/// never asked for none.
class Embedder {
 public:
  virtual ~Embedder() = default;
  [[nodiscard]] virtual at::Tensor frames(const Shoot& shoot, std::span<const CameraTime> frames) const = 0;
  [[nodiscard]] virtual at::Tensor sentences(std::span<const std::string> sentences) const = 0;
  /// Turns a cosine into a logit.
  [[nodiscard]] virtual double logit_scale() const = 0;
};

}  // namespace sav
