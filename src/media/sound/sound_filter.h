#pragma once

#include <functional>
#include <map>
#include <span>
#include <string>

#include "sav/media_info.h"

namespace sav {

/// Fills samples [time, channel] with what comes next in an endless run.
using SoundSource = std::function<void(std::span<float>)>;

/// `source` through libavfilter. `filters` is as for ffmpeg's -af, and keeps the format. The source is read ahead only
/// as far as the filters hold samples back.
SoundSource with_sound_filters(SoundSource source, AudioInfo format, const std::string& filters);

/// Runs `length` of the source through `filters`, and gives the last value of each number that they report.
std::map<std::string, double> measure_sound(const SoundSource& source, AudioInfo format, Time length,
                                            const std::string& filters);

}  // namespace sav
