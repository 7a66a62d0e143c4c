#pragma once

#include "media/libav.h"

namespace sav {

/// Whether FFmpeg can open this GPU.
bool nvdec_available(int gpu);

/// Lets a decoder that is not yet open use NVDEC on this GPU. Only formats that decode bit for bit alike everywhere
/// take part. Where the GPU, its driver or the stream does not allow it, the CPU decodes.
void try_enable_nvdec(AVCodecContext& codec, int gpu);

/// Copies a frame's pixels back if they are on a GPU.
void copy_to_host(FramePtr& frame);

}  // namespace sav
