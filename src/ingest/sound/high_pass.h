#pragma once

#include <array>

namespace sav {

/// A second-order high-pass filter with its corner near 160 Hz, under which lie wind, rumble and mains hum.
template <int kSampleRate>
class HighPass {
 public:
  /// Filters the next sample.
  float operator()(float sample) {
    constexpr float kCoefficient = 960.0F / kSampleRate;
    sample += 1e-6F;  // Keeps the filter from decaying into denormal numbers, which are slow.
    for (float& low : lows_) {
      low += kCoefficient * (sample - low);
      sample -= low;
    }
    return sample;
  }

 private:
  std::array<float, 2> lows_{};
};

}  // namespace sav
