#pragma once

#include <string>

namespace sav {

/// Users' text as valid UTF-8 that XML and an EDL can hold: with a space for each control character and line end.
std::string one_line(std::string text);

}  // namespace sav
