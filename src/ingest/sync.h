#pragma once

#include "sav/shoot.h"
#include "sav/sources.h"

namespace sav {

/// Files exported from one synced timeline differ in length by a few frames at most.
inline constexpr Time kEqualLengths = std::chrono::milliseconds(500);

/// Sets the offset of every clip, the earliest camera's to zero.
void synchronise(Shoot& shoot, Sync method);

}  // namespace sav
