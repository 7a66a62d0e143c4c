#pragma once

#include <string>

#include "sav/edit.h"
#include "sav/export.h"

namespace sav {

// The edit as an MLT project, which melt renders: the cut above a hidden track for each camera.
// Both throw as validate() does, and for a path that XML cannot hold.

std::string to_shotcut(const Edit& edit, const Dialect& dialect = {});

/// In the form of Kdenlive 22.12, which later versions convert.
std::string to_kdenlive(const Edit& edit, const Dialect& dialect = {});

/// For the extension .mlt, which both programs open: Shotcut's form unless the dialect says Kdenlive.
inline std::string to_mlt(const Edit& edit, const Dialect& dialect) {
  return dialect.editor == Editor::kKdenlive ? to_kdenlive(edit, dialect) : to_shotcut(edit, dialect);
}

}  // namespace sav
