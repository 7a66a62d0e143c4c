#pragma once

#include <filesystem>
#include <functional>
#include <vector>

#include "media/render/render.h"

namespace sav {

/// Is called after each frame's worth of work. It may throw, to stop that work.
using FrameDone = std::function<void()>;

/// Encodes the plan's picture alone, for scrubbing. Each piece begins on a frame time of the plan's rate, and each
/// file's pieces go forward through it, so that it is decoded in one pass. The cards' own proxies are read in place of
/// their recordings, and are copied at their own size if they can be.
void render_picture_proxy(RenderPlan plan, int decoder_threads, const std::filesystem::path& out,
                          const FrameDone& frame_done);

/// Encodes the plan's sound alone, in mono, up to the end of its picture. Returns the peak of each frame's samples.
std::vector<float> render_sound_proxy(const RenderPlan& plan, const std::filesystem::path& out,
                                      const FrameDone& frame_done);

}  // namespace sav
