#pragma once

#include <optional>
#include <string>
#include <vector>

#include "media/sound/sound_mixer.h"

namespace sav {

/// Filters that bring the first `length` of the mix to `lufs` (EBU R 128) with one steady gain, and limit its true
/// peaks. Gives nothing for silence or bare room noise, which should not be made loud.
std::optional<std::string> loudness_filters(const std::vector<SoundPiece>& pieces, AudioInfo format, Time length,
                                            double lufs);

}  // namespace sav
