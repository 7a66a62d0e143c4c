#pragma once

#include <string>
#include <vector>

#include "sav/edit.h"
#include "sav/export.h"

namespace sav {

/// The edit as CMX3600 lists: one, or several consecutive parts where it has more than 999 events.
/// Warns of what the format cannot carry. Throws as validate() does.
std::vector<std::string> to_edl(const Edit& edit, const Dialect& dialect = {});

/// cut.edl, cut.2.edl, cut.3.edl, counted from 1.
std::filesystem::path edl_part_path(std::filesystem::path first, size_t number);

}  // namespace sav
