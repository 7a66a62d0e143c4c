#pragma once

// What sav-select does when no file is named: it writes a review page and an edit file, and says how to go on.

#include "sav/export.h"

namespace sav {

/// Sets `outputs` to cut.json and cut.html in the current folder. If those are taken, and `force` does not allow
/// replacing them, the names are numbered.
void name_first_look(Outputs& outputs, bool force);

void print_next_steps(const Outputs& outputs);

}  // namespace sav
