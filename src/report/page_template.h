#pragma once

#include <map>
#include <string>
#include <string_view>

#include <nlohmann/json_fwd.hpp>

namespace sav {

/// The page that src/report/`folder` holds. Its .html has the page's own head lines and then its body, in which each
/// {{name}} is replaced by `values`, which must be markup. The .css and .js files of that folder and those above it are
/// added, in CMakeLists.txt's order.
std::string fill_page(std::string_view folder, std::map<std::string_view, std::string> values);

/// JSON for a script element. It has no '<', so no text in it can end that element or open a comment there.
std::string to_inert_text(const nlohmann::json& json);

/// Text that stays text inside an element or a quoted attribute, of HTML or SVG.
std::string escape_html(std::string_view text);

}  // namespace sav
