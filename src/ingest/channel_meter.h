#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "ingest/speech_finder.h"

namespace sav {

/// Measures one channel's level and finds its speech, a kLevelHop at a time.
class ChannelMeter {
 public:
  /// Enough to follow the edges of linear timecode.
  static constexpr int kSampleRate = 2 * SpeechFinder::kSampleRate;

  void add(std::span<const float> hop);

  /// As TrackLevels::levels. All are silent for a channel that carries linear timecode, which must never be heard.
  [[nodiscard]] std::vector<int8_t> levels() const;
  [[nodiscard]] std::vector<TimeSpan> speech(Time length) const { return speech_.spans(length); }

 private:
  std::array<float, 2> lows_{};  ///< The high-pass filter's state.
  std::vector<int8_t> levels_;
  int64_t timecode_hops_ = 0;
  SpeechFinder speech_;
  std::vector<float> halved_;
};

}  // namespace sav
