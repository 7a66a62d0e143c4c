#pragma once

#include <string>

#include "sav/select.h"

namespace sav {

/// A few lines for the terminal: the shots, each camera's role and share, and the files written.
std::string summarize(const SelectResult& result);

}  // namespace sav
