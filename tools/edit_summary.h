#pragma once

#include "sav/select.h"

namespace sav {

/// Prints the shots, each camera's role and share, what was left out or assumed, and the files written. A quiet run
/// still gets the notes, as warnings.
void print_result(const SelectResult& result);

}  // namespace sav
