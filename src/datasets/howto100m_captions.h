#pragma once

#include <nlohmann/json_fwd.hpp>

#include "narration/narration.h"

namespace sav {

/// From one video's three arrays `start`, `end` and `text`. An entry that is no text or has no time is left out, and a
/// line that rolls on into the next captions counts once.
Narration howto100m_captions(const nlohmann::json& arrays);

/// The same, from one video's CSV.
Narration howto100m_captions(const std::filesystem::path& csv);

/// Whether there are enough words to tell, and hardly any is "the", "and" or the like.
bool lacks_stop_words(const Narration& narration);

}  // namespace sav
