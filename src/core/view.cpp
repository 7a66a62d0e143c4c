#include "sav/view.h"

#include "core/text.h"

namespace sav {

std::string_view to_string(View view) { return view == View::kEgo ? "ego" : "exo"; }

std::optional<View> parse_view(std::string_view text) {
  const std::string name = to_lower(trim(text));
  if (name == "ego" || name == "close-up") return View::kEgo;
  if (name == "exo" || name == "wide") return View::kExo;
  return std::nullopt;
}

}  // namespace sav
