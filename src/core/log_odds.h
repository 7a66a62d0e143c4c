#pragma once

#include <cmath>

namespace sav {

inline double logistic(double log_odds) { return 1 / (1 + std::exp(-log_odds)); }

inline double logit(double probability) { return std::log(probability / (1 - probability)); }

}  // namespace sav
