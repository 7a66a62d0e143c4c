#pragma once

#include <vector>

#include "ingest/sound/track_ranking.h"

namespace sav {

/// What is heard, as Shoot::sound. The best track plays wherever it has sound. Each of the others joins it throughout
/// if it is a microphone with a voice of its own, and otherwise stands in, at a matched level, only where those before
/// it do not roll, are mute, or miss a voice. docs/sound.md has the rules.
std::vector<Clip> choose_sound(const std::vector<RankedTrack>& ranking);

}  // namespace sav
