#pragma once

#include <string>
#include <vector>

#include "sav/edit.h"

namespace sav {

/// The edit as CMX3600 lists: one, or several consecutive parts where it has more than 999 events.
/// Warns of what the format cannot carry. Throws as validate() does.
std::vector<std::string> to_edl(const Edit& edit);

}  // namespace sav
