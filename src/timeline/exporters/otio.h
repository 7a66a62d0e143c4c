#pragma once

#include <string>

#include "sav/edit.h"
#include "sav/export.h"

namespace sav {

/// The edit as an OpenTimelineIO file: a video track for each camera and an audio track for each sound lane.
/// Throws as validate() does.
std::string to_otio(const Edit& edit, const Dialect& dialect = {});

}  // namespace sav
