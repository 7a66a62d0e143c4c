#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "sav/time.h"

namespace sav {

/// In percent. Absent where it is undefined, as for samples of one view only.
struct Score {
  std::optional<double> value;
  std::optional<Interval<double>> interval;  ///< 95%, by bootstrap.
};

struct Scores {
  Score accuracy;  ///< The mean of the two views' recalls.
  Score auc;
  Score ap;  ///< The mean of the two views' average precisions.
  int64_t samples = 0;
};

struct SwitchScores {
  Scores balanced;  ///< The mean of the two below.
  Scores same_view;
  Scores switches;
};

/// One scorer on one set of samples.
struct Evaluation {
  std::string scorer;
  SwitchScores scores;
};

}  // namespace sav
