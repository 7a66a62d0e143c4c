#pragma once

#include <string>
#include <string_view>

namespace sav {

/// Text that stays text inside an element or a quoted attribute, of HTML or SVG.
std::string escape_html(std::string_view text);

}  // namespace sav
