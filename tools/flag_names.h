#pragma once

#include <string>

namespace sav {

/// The library's messages name an option by its field, as in `min_shot`. This gives the message with --min-shot.
std::string with_flags(std::string message);

}  // namespace sav
