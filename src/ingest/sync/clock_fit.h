#pragma once

#include <vector>

namespace sav {

/// The offset between two clocks at a time on one of them, in seconds.
struct ClockReading {
  double time = 0, offset = 0;
};

/// Parallel lines through readings: the drift is steady, and the offset may jump from one line to another.
struct ClockFit {
  double drift = 0;                ///< How fast the offset grows. Zero unless the readings show it beyond doubt.
  double likely_drift = 0;         ///< The best guess, however doubtful.
  std::vector<double> intercepts;  ///< Each line's offset at time zero. The first line has the most readings.
  std::vector<int> line_of;        ///< By reading; -1 for an outlier.
  double residual = 0;             ///< Nine in ten of the first line's readings lie this near to it.
};

/// Smaller changes of offset are not told from a speaker who moves about: sound travels 5 m in this many seconds.
inline constexpr double kLeastStep = 0.015;
/// Twice the drift of a device that takes 29.97 fps for 30.
inline constexpr double kMaxDrift = 0.002;

/// For readings in order of time. There are no lines unless two readings agree.
ClockFit fit_clock(const std::vector<ClockReading>& readings);

}  // namespace sav
