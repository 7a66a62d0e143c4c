#pragma once

#include <string>

#include "sav/edit.h"
#include "sav/export.h"

namespace sav {

/// The edit as an OpenTimelineIO file: a video track for each camera and, if the shoot has sound, one audio track.
/// Throws as validate() does.
std::string to_otio(const Edit& edit, const Dialect& dialect = {});

}  // namespace sav
