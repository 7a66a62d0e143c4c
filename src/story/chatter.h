// What is said, but not to the viewer. It is recognised only in English.
#pragma once

#include <span>
#include <string_view>

#include "story/phrases.h"

namespace sav {

/// Gives chatter its fault, and what may be chatter a doubt. `working` tells work from waits.
void find_chatter(std::span<SpokenPhrase> phrases, const TimeSpans& working);

/// How plainly some words take back the line before them.
enum class Disowning {
  kNone,
  kFaint,   ///< "Sorry."
  kClear,   ///< "That was wrong."
  kRetake,  ///< "Let me say that again."
};

Disowning disowning_in(std::string_view text);

}  // namespace sav
