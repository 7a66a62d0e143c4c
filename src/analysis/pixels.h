#pragma once

// Pictures fetched from the videos themselves, for what stored features cannot serve.

#include <functional>
#include <span>

#include "features/embedder.h"
#include "media/decode/video_reader.h"

namespace sav {

/// Of a picture's shape, with `short_side` pixels.
ImageSize scaled_size(const VideoInfo& video, int short_side);

/// The largest square of an image, [side, side, 3] in bytes. `place` runs from 0 to 1 along the longer side.
at::Tensor square_of(const Image& image, double place = 0.5);

struct FrameStackShape {
  int frames = 0, side = 0;
};

/// Evenly spaced squares of `span`, [frames, side, side, 3].
at::Tensor read_frame_stack(VideoReader& reader, const VideoInfo& video, TimeSpan span, FrameStackShape shape,
                            double place = 0.5);

/// Calls `visit` with each frame, in the order given. In order of camera and time is fastest.
void read_frames(const Shoot& shoot, std::span<const CameraTime> frames, int short_side,
                 const std::function<void(const Image&)>& visit);

}  // namespace sav
