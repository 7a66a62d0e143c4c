#pragma once

#include <functional>
#include <span>
#include <string>

#include "sav/media_info.h"

namespace sav {

/// Fills samples [time, channel] with what comes next in an endless run.
using SoundSource = std::function<void(std::span<float>)>;

/// `source` through libavfilter. `filters` is as for ffmpeg's -af, and keeps the format. The source is read ahead only
/// as far as the filters hold samples back.
SoundSource with_sound_filters(SoundSource source, AudioInfo format, const std::string& filters);

}  // namespace sav
