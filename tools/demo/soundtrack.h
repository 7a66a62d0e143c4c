#pragma once

#include <vector>

namespace sav::demo {

/// The whole shoot in mono: a hummed voice in the rhythm of the words, the rolling pin, footsteps and taps.
std::vector<float> synthesise_sound(int sample_rate);

}  // namespace sav::demo
