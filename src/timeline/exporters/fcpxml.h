#pragma once

#include <string>

#include "sav/edit.h"
#include "sav/export.h"

namespace sav {

/// The edit as FCPXML 1.10, cut from one multicam clip; for Final Cut unless the dialect says Resolve.
/// Throws as validate() does.
std::string to_fcpxml(const Edit& edit, const Dialect& dialect = {});

}  // namespace sav
