#include "encoders/frame_encoder.h"

#include <ATen/ATen.h>

#include "encoders/picture_measures.h"

namespace sav {

FrameFeatures describe_frames(const Dinov2& encoder, const at::Tensor& pixels) {
  const at::Tensor tokens = encoder.tokens(pixels.slice(0, 1)).to(at::kFloat);
  const PictureMeasures measures = measure_pictures(pixels, encoder.patch_pixels());
  const at::Tensor patches = tokens.slice(1, 1);

  // The small constant makes the subject of a frozen picture its plain mean.
  const at::Tensor energy = measures.patch_change.square() + 1e-8;
  const at::Tensor share = (energy / energy.sum(1, /*keepdim=*/true)).to(tokens.device());
  return {.picture = at::cat({tokens.select(1, 0), patches.mean(1)}, 1).to(at::kCPU, at::kHalf),
          .subject = share.unsqueeze(1).bmm(patches).squeeze(1).to(at::kCPU, at::kHalf),
          .brightness = measures.brightness,
          .sharpness = measures.sharpness,
          .motion = std::get<0>(measures.patch_change.median(1)),
          .activity = measures.patch_change.amax(1)};
}

}  // namespace sav
