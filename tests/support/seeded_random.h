#pragma once

#include <random>

namespace sav {

// A fixed seed, so that a failure can be repeated.
inline std::mt19937 seeded_random(unsigned seed) { return std::mt19937(seed); }

}  // namespace sav
