#include "report/html.h"

#include <fmt/format.h>

namespace sav {

std::string escape_html(std::string_view text) {
  constexpr std::string_view kMarkup = "&<>\"'";
  std::string escaped;
  for (const char c : text) {
    if (kMarkup.find(c) == std::string_view::npos) {
      escaped += c;
    } else {
      escaped += fmt::format("&#{};", int{c});
    }
  }
  return escaped;
}

}  // namespace sav
