#pragma once

#include <vector>

#include "metrics/classification.h"

namespace sav {

/// What calling everything above some score ego achieves. Each is 0-1.
struct OperatingPoint {
  double recall = 0, false_alarms = 0, precision = 0;
};

/// One for each distinct score, from the highest down. Empty unless both views occur.
std::vector<OperatingPoint> operating_points(std::vector<Prediction> predictions);

}  // namespace sav
