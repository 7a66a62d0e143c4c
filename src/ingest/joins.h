#pragma once

#include <vector>

#include "ingest/recording.h"

namespace sav {

/// Makes each placed recording that goes on from the one before begin exactly where that ends, less what it repeats.
/// Throws an Error if two of a camera's were made at one time.
void close_joins(Device& device);

/// A placed camera's files, in order and without overlap. A gap of a few frames is bridged by holding the picture.
std::vector<Clip> camera_clips(const Device& camera);

/// Draws a camera's clips out over its sound before its first frame or after its last, where that holds anything and
/// no other camera rolls.
void hold_frames_under_sound(const std::vector<Device>& devices, std::vector<Camera>& cameras);

/// One for each set of a placed recorder's files that do not overlap.
std::vector<Recorder> recorders_of(const Device& device);

}  // namespace sav
