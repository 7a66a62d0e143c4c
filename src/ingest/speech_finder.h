#pragma once

#include <optional>
#include <vector>

#include "sav/media_info.h"

namespace sav {

/// The stretches of a file in which someone may be speaking, in order, with a margin. A voice is sound that stands
/// above its surroundings and has a pitch that moves, so silence, hiss, hum, beeps and knocks are left out. Music is
/// not.
std::vector<TimeSpan> find_speech(const MediaInfo& media, std::optional<int> channel);

}  // namespace sav
