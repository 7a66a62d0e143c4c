// Between the shoot's clock and the finished video's, through removals and changes of speed.
#pragma once

#include <cstdint>
#include <vector>

#include "core/intervals.h"
#include "sav/edit.h"

namespace sav {

inline constexpr double kLeastSpeed = 0.5, kMostSpeed = 100;

/// How far the sound is turned down at `speed`. Speech that is only a little faster keeps its level.
inline double speed_gain_db(double speed) { return speed > 1.25 ? -15 : 0; }

/// How many frames of the finished video the shot fills at its speed.
int64_t finished_length(const Shot& shot);

/// Sets each shot's `finished`, so that they follow on from frame 0.
void lay_out(std::vector<Shot>& shots);

/// The frame of the shoot that `shot` shows at a frame of the finished video.
int64_t shoot_frame_at(const Shot& shot, int64_t finished);

/// The frames of the finished video in which `shot` shows some of `shoot`. It may be empty.
FrameSpan finished_frames(const Shot& shot, FrameSpan shoot);

/// The frames of the shoot that any of the shots shows.
FrameSet shown_frames(const std::vector<Shot>& shots);

FrameSet frames_of(const std::vector<NotedRange>& ranges);

/// The parts of `ranges` that lie outside `frames`.
std::vector<NotedRange> ranges_outside(const std::vector<NotedRange>& ranges, const FrameSet& frames);

/// The chapters that the edit shows, in its order, with `begin` in the finished video. The first begins at frame 0.
std::vector<Chapter> finished_chapters(const Edit& edit);

}  // namespace sav
