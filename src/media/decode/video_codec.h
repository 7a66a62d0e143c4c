#pragma once

#include <optional>

#include "media/container/demuxer.h"

namespace sav {

/// Makes the demuxer read its picture, and gives that stream. Throws an Error if it has none.
const AVStream& select_video(Demuxer& demuxer);

/// An open decoder for the selected stream, which reports damage. `threads` is 0 for one per core.
CodecPtr open_video_codec(const Demuxer& demuxer, int threads, std::optional<int> gpu = {});

/// Gives a decoded frame what only the container knows: its time base, its pixels' shape and a border to hide.
void apply_container(const Demuxer& demuxer, AVFrame& picture);

}  // namespace sav
