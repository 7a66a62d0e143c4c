#pragma once

// Turns synced devices into the cameras' and recorders' clips.

#include <vector>

#include "ingest/footage.h"
#include "ingest/recording.h"

namespace sav {

/// A synced camera's files, in order and without overlap. A gap of a few frames is bridged by holding the picture.
std::vector<Clip> camera_clips(const Device& camera);

/// Extends a camera's clips over any audible sound before its first frame or after its last, where no other camera
/// rolls.
void hold_frames_under_sound(const std::vector<Device>& devices, std::vector<SyncedCamera>& cameras);

/// A recorder's clips, split among as many Recorders as it takes for none of them to overlap.
std::vector<Recorder> recorders_of(const Device& device);

}  // namespace sav
