#pragma once

#include <cstdint>
#include <vector>

#include "core/intervals.h"
#include "sav/media_info.h"

namespace sav {

/// About a third of a syllable.
inline constexpr Time kLevelHop = std::chrono::milliseconds(50);

/// What is on one sound track of a recording. Levels are decibels under full scale, without rumble.
struct TrackLevels {
  static constexpr int kSilent = -127;

  /// `hop_levels` start at `first_hop` of the recording's clock.
  TrackLevels(int input_index, SoundTrack sound_track, Time first_hop, std::vector<int8_t> hop_levels,
              TimeSpans spoken);

  int input;  ///< As for Recording::input().
  SoundTrack track;
  Time begin;
  std::vector<int8_t> levels;   ///< By hop.
  TimeSpans speech;             ///< On the recording's clock.
  std::vector<bool> active;     ///< By hop: whether it stands out from the second before and after.
  std::vector<bool> spoken_in;  ///< By hop: whether it lies in `speech`.
  int loud = kSilent;           ///< The level of its nearest voice, or else of its louder moments.
  /// How far its sounds usually rise above its pauses. A close voice has 30 dB; hiss, hum and music have under 10.
  int contrast = 0;

  /// Whether a level is more than the last bit of a muted input.
  [[nodiscard]] bool is_live(int level) const { return level > std::max(kSilent, std::min(-90, loud - 55)); }
  /// Whether nothing ever happens in it, as in hiss or hum.
  [[nodiscard]] bool is_steady() const;
  /// Higher for a closer and cleaner voice. Of two copies at different gains, the louder wins.
  [[nodiscard]] double quality() const { return contrast + loud / 4.0; }
};

}  // namespace sav
