// Directing again without undoing what the user has decided.
#pragma once

#include <span>
#include <vector>

#include "core/intervals.h"
#include "sav/edit.h"

namespace sav {

/// As Shot::camera, for time that has been restored and has no camera yet.
inline constexpr int kUndecided = -1;

/// A remnant of a shot that is shorter looks like a fault.
inline constexpr Time kFlash = std::chrono::milliseconds(400);

/// What is left of the shots within `kept`, in their order. Time in `kept` that none of them shows becomes undecided
/// shots, each next to the shot that it adjoins.
std::vector<Shot> with_kept_frames(const std::vector<Shot>& shots, const FrameSet& kept);

/// The shots, split where `fast` begins and ends. Those within it that played at their own speed get `speed`.
std::vector<Shot> with_speed(const std::vector<Shot>& shots, const FrameSet& fast, double speed);

/// Joins each shot under kFlash that is not among the `earlier` ones to a neighbour whose camera rolls.
void absorb_remnants(std::vector<Shot>& shots, const std::vector<Shot>& earlier, const Shoot& shoot, FrameRate rate);

/// The shots in passes through the shoot: a new one begins wherever the edit goes back in time.
std::vector<std::span<const Shot>> forward_passes(const std::vector<Shot>& shots);

/// The shot of a forward pass that shows `frame`, or null.
const Shot* shot_at(std::span<const Shot> pass, int64_t frame);

/// What `directed` becomes where it agrees with the forward pass `decided`: those shots, with their cuts, crops and
/// reasons. A cut that would leave fewer than `least` frames of the shoot on either side is dropped.
std::vector<Shot> merge_decided(const Shot& directed, std::span<const Shot> decided, int64_t least);

}  // namespace sav
