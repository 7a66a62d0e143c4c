#pragma once

#include <vector>

#include "voice.h"

namespace sav::demo {

/// The whole shoot in mono, at kMp4SampleRate: the voice, the room, the rolling pin, footsteps and taps. It is as quiet
/// as a camera's own microphone would make it, about -35 LUFS.
std::vector<float> record_sound(const Voice& voice);

}  // namespace sav::demo
