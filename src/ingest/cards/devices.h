#pragma once

#include <string>
#include <vector>

#include "ingest/recording.h"
#include "sav/sources.h"

namespace sav {

/// The cameras in the order given, then the recorders. Reads only the files' headers, and logs what it found. Adds a
/// note for each file that is left out or damaged.
std::vector<Device> find_devices(const Sources& sources, std::vector<std::string>& notes);

}  // namespace sav
