#pragma once

#include <optional>
#include <string_view>

namespace sav {

/// The values are the class indices of every model.
enum class View {
  kExo = 0,  ///< A wide or third-person view, a presenter facing the camera included.
  kEgo = 1,  ///< A first-person view, or a close-up of the work.
};

/// "ego" or "exo".
std::string_view to_string(View view);

/// Reads "ego" or "exo" in any letter case.
std::optional<View> parse_view(std::string_view text);

}  // namespace sav
