#pragma once

#include <string_view>
#include <vector>

#include "ingest/recording.h"
#include "sav/sources.h"

namespace sav {

/// The cameras in the order given, then the recorder. Reads only the files' headers, and logs what it found.
std::vector<Device> find_devices(const Sources& sources);

/// Whether `name` is the file's path, its last parts, or its name without the extension.
bool names_file(std::string_view name, const std::filesystem::path& file);

}  // namespace sav
