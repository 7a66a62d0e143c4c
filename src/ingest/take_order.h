#pragma once

#include "ingest/take_set.h"

namespace sav {

/// Lays all takes end to end, in the order of their devices' files, and makes them one. Returns how many there were.
size_t lay_in_order(TakeSet& takes);

}  // namespace sav
