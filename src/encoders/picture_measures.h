#pragma once

#include <ATen/core/Tensor.h>

namespace sav {

/// What plain pixels say about each frame. Luma runs from 0 to 1.
struct PictureMeasures {
  at::Tensor brightness;    ///< [frames], mean luma.
  at::Tensor sharpness;     ///< [frames], second differences over first: near 1 in focus, near 0 blurred or blank.
  at::Tensor patch_change;  ///< [frames, patches], mean absolute change of luma since the frame before.
};

/// `pixels` [1 + frames, height, width, 3] holds RGB bytes, and begins with the frame before those to be measured.
PictureMeasures measure_pictures(const at::Tensor& pixels, int64_t patch_pixels);

}  // namespace sav
