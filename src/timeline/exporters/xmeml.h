#pragma once

#include <string>

#include "sav/edit.h"
#include "sav/export.h"

namespace sav {

/// The edit as FCP7 XML, with a track for each camera; for Premiere unless the dialect says Resolve.
/// Throws as validate() does, and for a frame rate that the format lacks.
std::string to_xmeml(const Edit& edit, const Dialect& dialect = {});

}  // namespace sav
