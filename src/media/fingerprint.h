#pragma once

#include <string>

#include "media/demuxer.h"

namespace sav {

/// A hash of a few packets from across `span` of the selected stream, on the container's clock. Neither the file's
/// name nor its metadata has a part in it.
std::string read_fingerprint(Demuxer& demuxer, TimeSpan span);

}  // namespace sav
