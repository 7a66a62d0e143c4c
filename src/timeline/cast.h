#pragma once

#include <optional>
#include <vector>

#include "timeline/showing.h"

namespace sav {

/// Which cameras the people who talk belong to, as far as the user has said.
struct Cast {
  std::optional<int> presenter;  ///< The camera that the presenter talks to.
  std::vector<int> speakers;     ///< The cameras that show a person on a microphone.
  std::vector<Showing> turns;    ///< When each of those people has the word: in order, and without overlap.
};

}  // namespace sav
