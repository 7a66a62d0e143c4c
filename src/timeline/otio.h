#pragma once

#include <string>

#include "sav/edit.h"

namespace sav {

/// The edit as an OpenTimelineIO file: one video track and, if the shoot has sound, one audio track.
/// Throws as validate() does.
std::string to_otio(const Edit& edit);

}  // namespace sav
