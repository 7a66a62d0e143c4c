#pragma once

#include <optional>
#include <string_view>

#include "narration/draft.h"

namespace sav {

/// What lies between `open`, which `text` must begin with, and a `close` near by.
std::optional<std::string_view> enclosed(std::string_view text, std::string_view open, std::string_view close);

/// Notes when the text that is appended next is spoken.
void mark_time(DraftCue& cue, Time time);

/// Adds a subtitle's lines to `cue`: known tags go, entities become characters, and word tags become marks.
void append_subtitle_text(DraftCue& cue, std::string_view text);

}  // namespace sav
