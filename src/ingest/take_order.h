#pragma once

#include "ingest/takes.h"

namespace sav {

/// Lays all takes end to end, in the order of their devices' files, and makes them one. Returns how many there were.
size_t lay_in_order(Takes& takes);

}  // namespace sav
