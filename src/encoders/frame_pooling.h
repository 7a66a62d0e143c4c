#pragma once

#include <optional>

#include <ATen/core/Tensor.h>

#include "core/image.h"
#include "encoders/encoder.h"
#include "encoders/people_heads.h"
#include "features/frame_features.h"
#include "nn/batch_limit.h"

namespace sav {

/// What plain pixels say about each frame. Luma runs from 0 to 1.
struct PictureMeasures {
  at::Tensor brightness;    ///< [frames], mean luma.
  at::Tensor sharpness;     ///< [frames], second differences over first: near 1 in focus, near 0 blurred or blank.
  at::Tensor patch_change;  ///< [frames, patches], mean absolute change of luma since the frame before.
};

/// `pixels` [1 + frames, height, width, 3] holds RGB bytes, and begins with the frame before those to be measured.
PictureMeasures measure_pictures(const at::Tensor& pixels, int64_t patch_pixels);

/// The EncoderIdentity::feature_id of describe_frames(), for pictures in at most `patches` patches.
std::string frame_feature_id(int patches);

/// `tokens` are FrameEncoder::tokens() in fp32, of all but the first of `pixels`. `heads` are on their device.
FrameFeatures pool_tokens(const at::Tensor& tokens, const std::optional<PeopleHeads>& heads, const at::Tensor& pixels,
                          int64_t patch_pixels);

/// `pixels` [1 + frames, height, width, 3] holds RGB bytes on the CPU, and begins with the frame before those to be
/// described. `heads` are on the encoder's device.
FrameFeatures describe_frames(const FrameEncoder& encoder, const std::optional<PeopleHeads>& heads,
                              const at::Tensor& pixels);
/// The same, in as many parts as memory demands.
FrameFeatures describe_frames(const FrameEncoder& encoder, const std::optional<PeopleHeads>& heads,
                              const at::Tensor& pixels, BatchLimit& limit);

/// FrameEncoder::tokens() of `pixels` on the CPU, in fp32 on the CPU, in as many parts as memory demands.
at::Tensor encode_frames(const FrameEncoder& encoder, const at::Tensor& pixels, BatchLimit& limit);

/// The fastest way to feed describe_frames(), from threads that each call run_operators_on_this_thread().
struct FrameBatching {
  int frames = 1;
  int threads = 1;
};
FrameBatching frame_batching(const Compute& compute);

/// The size at which a vision transformer sees a whole picture: the grid of at most `patches` square patches that
/// keeps the picture's shape best. The usual centre crop would drop half of a 16:9 frame, and the work is often there.
ImageSize fit_to_patches(ImageSize picture, int patches, int patch_pixels);

}  // namespace sav
