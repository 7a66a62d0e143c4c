#pragma once

#include <string>
#include <vector>

#include "ingest/recording.h"

namespace sav {

/// A wildcard such as dji/* names one camera's files one by one. Gives the devices with those cameras joined that are
/// single files of one folder and format, numbered alike, with sound and without a role, and adds a note for each such
/// set. Gives none if there is nothing to join.
std::vector<Device> with_numbered_files_joined(const std::vector<Device>& devices, std::vector<std::string>& notes);

}  // namespace sav
