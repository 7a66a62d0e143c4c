#pragma once

#include <string_view>
#include <vector>

#include "sav/edit.h"
#include "story/evidence.h"

namespace sav {

struct Tightening {
  std::vector<NotedRange> outtakes;   ///< Chatter, fillers, false starts and earlier takes.
  std::vector<NotedRange> dead_time;  ///< The head, the tail, and pauses in which nothing is said or done.
  std::vector<NotedRange> doubts;     ///< What may be either, and is not to be removed.
};

/// Nine in ten pauses between the sentences of edited videos are under 0.8 s, so one of this length is a wait.
inline constexpr Time kLongPause = std::chrono::milliseconds(1300);

/// What a raw take can lose. Every cut lies in the quiet between two sounds. See docs/tighten.md.
Tightening tighten(const StoryEvidence& evidence, FrameRate rate, Time long_pause = kLongPause);

/// Whether tighten() gives this reason for an outtake, and for any removal.
bool is_outtake_reason(std::string_view reason);
bool is_tightening_reason(std::string_view reason);

/// The parts of `kept` in which nobody speaks for long enough to play them `speed` times as fast.
FrameSet long_silences(const StoryEvidence& evidence, const FrameSet& kept, FrameRate rate, double speed);

}  // namespace sav
